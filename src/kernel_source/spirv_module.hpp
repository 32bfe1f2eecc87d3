#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clprobe::kernel_source {

// The numbers of the instructions that clprobe looks at.
enum class Op : std::uint16_t {
  none = 0,
  name = 5,
  line = 8,
  ext_inst_import = 11,
  ext_inst = 12,
  memory_model = 14,
  entry_point = 15,
  execution_mode = 16,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  constant = 43,
  constant_composite = 44,
  spec_constant_op = 52,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  function_call = 57,
  variable = 59,
  load = 61,
  store = 62,
  copy_memory = 63,
  copy_memory_sized = 64,
  decorate = 71,
  group_decorate = 74,
  vector_shuffle = 79,
  composite_extract = 81,
  composite_insert = 82,
  image_sample = 88,
  pointer_to_number = 117,
  number_to_pointer = 120,
  bitcast = 124,
  float_product = 133,
  float_quotient = 136,
  vector_times_scalar = 142,
  dot = 148,
  control_barrier = 224,
  memory_barrier = 225,
  loop_merge = 246,
  branch_conditional = 250,
  switch_branch = 251,
  lifetime_start = 256,
  lifetime_stop = 257,
};

enum class Decoration : std::uint8_t {
  packed = 10,
  built_in = 11,
  constant = 22,
  parameter_attribute = 38,
  fast_math = 40,
  linkage = 41,
};

// One instruction. Word 0 has its number and its length, and any word past its end is 0.
struct Instruction {
  std::vector<std::uint32_t> words;

  Op op() const { return static_cast<Op>((*this)[0] & 0xFFFFU); }
  std::uint32_t operator[](std::size_t i) const { return i < words.size() ? words[i] : 0; }
  std::string text_from(std::size_t word) const;
};

// A SPIR-V module of any content. One that cannot be taken apart has no instructions.
class SpirvModule {
 public:
  static constexpr std::size_t header_words = 5;
  static constexpr std::size_t word_of_bound = 3;

  explicit SpirvModule(std::string_view bytes);

  std::vector<std::uint32_t> header;
  std::vector<Instruction> instructions;
  std::size_t pointer_size = 8;

  // Of a type, a constant, a variable of the module or a function. Op::none for any other id.
  const Instruction& definition(std::uint32_t id) const;
  // From the function's head up to its end.
  std::vector<const Instruction*> function(std::uint32_t id) const;
  // Op::none if it has none. Its value is word 3.
  const Instruction& decoration(std::uint32_t id, Decoration kind) const;
  std::string name_of(std::uint32_t id) const;
  // These two give 0 if there is no such function.
  std::uint32_t kernel(std::string_view name) const;
  std::uint32_t exported(std::string_view name) const;
  // The bits of a float, or of each float of a vector. 0 for any other type.
  std::uint32_t float_width(std::uint32_t type) const;

 private:
  void index(std::size_t position);

  Instruction none_;
  std::map<std::uint32_t, std::size_t> definitions_;  // these three give positions
  std::multimap<std::uint32_t, std::size_t> decorations_;
  std::map<std::uint32_t, std::size_t> names_;
  std::map<std::string, std::uint32_t, std::less<>> kernels_;
  std::map<std::string, std::uint32_t, std::less<>> exports_;
};

}  // namespace clprobe::kernel_source
