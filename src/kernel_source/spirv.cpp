#include "kernel_source/spirv.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "text/format.hpp"

namespace clprobe::kernel_source {
namespace {

using NumberRanges = std::initializer_list<std::pair<std::uint32_t, std::uint32_t>>;

bool is_within(std::uint32_t number, NumberRanges ranges) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const auto& one) { return number >= one.first && number <= one.second; });
}

// Integers have no sign in a module. "" for any other type.
std::string_view scalar_name(const Instruction& type) {
  constexpr std::array integers{"uchar", "short", "int", "long"};
  constexpr std::array floats{"", "half", "float", "double"};
  const auto bits = type[2];
  if (!std::has_single_bit(bits) || bits < 8 || bits > 64) return "";
  const auto position = std::countr_zero(bits / 8);
  return type.op() == Op::type_int     ? integers.at(position)
         : type.op() == Op::type_float ? floats.at(position)
                                       : "";
}

class SpirvTypes {
 public:
  explicit SpirvTypes(const SpirvModule& module) : module_(module) {}

  std::optional<TypeLayout> layout(std::uint32_t id) {
    // A module may be malformed, or its types huge.
    constexpr std::size_t most_steps = 4096;
    const auto& type = module_.definition(id);
    if (++steps_ > most_steps) return std::nullopt;
    if (const auto name = scalar_name(type); !name.empty()) return scalar(name, type[2] / 8);
    if (type.op() == Op::type_pointer)
      return scalar(module_.pointer_size == 4 ? "uint" : "ulong", module_.pointer_size);
    const bool is_vector = type.op() == Op::type_vector;
    const bool is_struct = type.op() == Op::type_struct;
    if (!is_vector && !is_struct && type.op() != Op::type_array) return std::nullopt;
    const std::size_t count = is_struct   ? std::max<std::size_t>(type.words.size(), 2) - 2
                              : is_vector ? type[3]
                                          : module_.definition(type[3])[3];
    const bool is_packed = module_.decoration(id, Decoration::packed).op() != Op::none;
    TypeLayout whole;
    for (std::size_t i = 0; i < count; ++i) {
      const auto part = layout(type[is_struct ? 2 + i : 2]);
      if (!part) return std::nullopt;
      const auto step = is_struct   ? text::format(".{}", i)
                        : is_vector ? text::format(".s{:x}", i)
                                    : text::format("[{}]", i);
      align(whole, is_packed ? 1 : part->alignment);
      for (const auto& [offset, name, path] : part->scalars)
        whole.scalars.push_back({whole.size + offset, name, step + path});
      whole.size += part->size;
    }
    if (whole.scalars.empty()) return std::nullopt;
    align(whole, is_vector ? std::bit_ceil(whole.size) : whole.alignment);
    return whole;
  }

 private:
  static TypeLayout scalar(std::string_view name, std::size_t size) {
    return {size, size, {{0, name, ""}}};
  }

  static void align(TypeLayout& layout, std::size_t alignment) {
    layout.size = (layout.size + alignment - 1) / alignment * alignment;
    layout.alignment = std::max(layout.alignment, alignment);
  }

  const SpirvModule& module_;
  std::size_t steps_ = 0;
};

// The words that are no plain numbers, which could pass for ids.
std::pair<std::size_t, std::size_t> words_with_ids(const Instruction& one) {
  switch (one.op()) {
    case Op::load:
      return {3, 4};
    case Op::store:
    case Op::copy_memory:
    case Op::copy_memory_sized:
      return {1, 3};
    case Op::ext_inst:
      return {5, one.words.size()};
    case Op::variable:
    case Op::spec_constant_op:
      return {4, one.words.size()};
    case Op::line:
    case Op::function:
    case Op::vector_shuffle:
    case Op::composite_extract:
    case Op::composite_insert:
    case Op::loop_merge:
    case Op::branch_conditional:
    case Op::switch_branch:
    case Op::lifetime_start:
    case Op::lifetime_stop:
      return {0, 0};
    default:
      return {1, one.words.size()};
  }
}

// Goes through all that a kernel can reach.
class SpirvReach {
 public:
  explicit SpirvReach(const std::vector<SpirvModule>& modules) : modules_(modules) {}

  Traits from(const SpirvModule& home, std::uint32_t kernel) {
    for (const auto& one : home.instructions)
      traits_.uses_groups |=
          one.op() == Op::execution_mode && one[1] == kernel && one[2] == local_size_mode;
    reach(home, kernel);
    while (!waiting_.empty()) {
      const auto [module, id] = waiting_.back();
      waiting_.pop_back();
      visit(*module, id);
    }
    traits_.has_floats = has_singles_ || traits_.has_doubles;
    traits_.has_only_doubles = traits_.has_doubles && !has_singles_;
    traits_.reinterprets = traits_.has_floats && traits_.casts_pointers;
    traits_.hides_padding = copies_memory_ && traits_.casts_pointers;
    traits_.uses_groups |= traits_.has_barriers || traits_.has_sub_groups;
    traits_.may_diverge = traits_.has_uneven_barrier = traits_.has_barriers;
    traits_.uses_atomic_results = traits_.has_atomics;
    traits_.may_wait = traits_.has_atomics || traits_.has_fences;
    traits_.keeps_pointers |= traits_.reads_machine;
    traits_.loops_end = false;
    return traits_;
  }

 private:
  static constexpr std::uint32_t local_size_mode = 17;
  static constexpr std::uint32_t local_storage = 4;
  static constexpr std::uint32_t global_storage = 5;
  static constexpr std::uint32_t no_alias = 4;

  void reach(const SpirvModule& module, std::uint32_t id) {
    if (seen_.emplace(&module, id).second) waiting_.emplace_back(&module, id);
  }

  void visit(const SpirvModule& module, std::uint32_t id) {
    const auto& defined = module.definition(id);
    if (defined.op() == Op::variable) note_variable(module, defined);
    if (defined.op() == Op::spec_constant_op) note(module, defined);
    if (defined.op() != Op::function) return;
    for (const auto* one : module.function(id)) note(module, *one);
    const auto name = module.decoration(id, Decoration::linkage).text_from(3);
    if (name.empty() || module.exported(name) != 0) return;
    const auto other = std::find_if(modules_.begin(), modules_.end(), [&](const SpirvModule& one) {
      return one.exported(name) != 0;
    });
    if (other != modules_.end()) return reach(*other, other->exported(name));
    // The driver brings it.
    traits_.reads_machine = true;
  }

  void note_variable(const SpirvModule& module, const Instruction& variable) {
    const auto& built_in = module.decoration(variable[2], Decoration::built_in);
    if (built_in.op() != Op::none) {
      // All but the global id, size and offset, and the number of dimensions, speak of groups.
      traits_.uses_groups |= !is_within(built_in[3], {{28, 28}, {30, 31}, {33, 34}});
      traits_.has_sub_groups |= built_in[3] > 34;
      return;
    }
    traits_.uses_groups |= variable[3] == local_storage;
    traits_.has_program_variable |=
        variable[3] == global_storage &&
        module.decoration(variable[2], Decoration::constant).op() == Op::none;
  }

  void note(const SpirvModule& module, const Instruction& one) {
    const auto op = one.op();
    const auto number = static_cast<std::uint32_t>(op);
    const auto& result_type = module.definition(one[1]);
    const auto width = module.float_width(one[1]);
    has_singles_ |= width > 0 && width < 64;
    traits_.has_doubles |= width == 64;
    copies_memory_ |= op == Op::copy_memory || op == Op::copy_memory_sized;
    traits_.casts_pointers |= op == Op::bitcast || op == Op::number_to_pointer;
    traits_.uses_groups |= result_type.op() == Op::type_pointer && result_type[2] == local_storage;
    traits_.has_restrict |=
        op == Op::function_parameter &&
        module.decoration(one[2], Decoration::parameter_attribute)[3] == no_alias;
    // Untyped pointers, whose instructions these are, hide what they point to.
    traits_.keeps_pointers |= op == Op::number_to_pointer ||
                              is_within(number, {{4418, 4420}, {4423, 4426}}) ||
                              result_type.op() == Op::type_struct ||
                              (op == Op::load && result_type.op() == Op::type_pointer) ||
                              (result_type.op() == Op::type_pointer &&
                               module.definition(result_type[3]).op() == Op::type_pointer);
    traits_.has_fences |= op == Op::memory_barrier;
    traits_.has_atomics |= is_within(number, {{227, 242}, {318, 319}, {5614, 5615}, {6035, 6035}});
    // The functions of groups have a scope, which is 2 for the work-group.
    const bool is_of_group = is_within(number, {{261, 271}, {333, 366}, {6401, 6408}});
    traits_.has_barriers |=
        op == Op::control_barrier || is_of_group || is_within(number, {{259, 260}});
    traits_.has_sub_groups |= (is_of_group && module.definition(one[3])[3] != 2) ||
                              is_within(number, {{4421, 4432}, {5571, 5581}});
    // A clock, or assembly.
    traits_.reads_machine |= op == Op::pointer_to_number || number == 5056 || number == 5611;
    for (auto [i, end] = words_with_ids(one); i < end; ++i) reach(module, one[i]);
  }

  const std::vector<SpirvModule>& modules_;
  std::set<std::pair<const SpirvModule*, std::uint32_t>> seen_;
  std::vector<std::pair<const SpirvModule*, std::uint32_t>> waiting_;
  Traits traits_;
  bool has_singles_ = false;
  bool copies_memory_ = false;
};

// 0 for an instruction whose result is exact. The numbers are those of OpenCL.std.
double step_for(const SpirvModule& module, const Instruction& one, double step) {
  const auto op = one.op();
  if (op == Op::float_product || op == Op::float_quotient || op == Op::vector_times_scalar ||
      op == Op::dot || op == Op::image_sample)
    return step;
  if (op != Op::ext_inst || module.definition(one[3]).text_from(2) != "OpenCL.std") return 0;
  // The half_, native_ and fast_ functions.
  if (is_within(one[4], {{67, 94}, {108, 110}})) return std::copysign(0x1p-11, step);
  // Such as floor, fabs, fmax, fmod, fract and step.
  const bool is_exact = is_within(one[4], {{12, 13},
                                           {23, 31},
                                           {33, 34},
                                           {41, 41},
                                           {43, 47},
                                           {51, 53},
                                           {55, 55},
                                           {66, 66},
                                           {95, 95},
                                           {97, 98},
                                           {101, 101},
                                           {103, 103}});
  return is_exact || one[4] > 110 ? 0 : step;
}

class SpirvNudger {
 public:
  explicit SpirvNudger(const SpirvModule& module) : module_(module), start_(module.header) {}

  std::string run(double step) {
    for (std::size_t i = 0; i < module_.instructions.size(); ++i) {
      auto one = module_.instructions[i];
      auto& part = code_.empty() && one.op() != Op::function ? start_ : code_;
      const auto own_step = step_for(module_, one, step);
      const bool moves = own_step != 0 && module_.float_width(one[1]) >= 32 && one[2] != 0;
      const auto result = moves ? std::exchange(one.words[2], new_id()) : 0;
      part.insert(part.end(), one.words.begin(), one.words.end());
      if (!moves) continue;
      // The same share for all would cancel in a quotient.
      const auto factor = constant(one[1], 1 + own_step * static_cast<double>(i % 4 + 4) / 6);
      add(code_, Op::float_product, {one[1], result, one[2], factor});
    }
    start_.insert(start_.end(), code_.begin(), code_.end());
    return {reinterpret_cast<const char*>(start_.data()), 4 * start_.size()};
  }

 private:
  using Words = std::vector<std::uint32_t>;

  std::uint32_t new_id() { return start_.at(SpirvModule::word_of_bound)++; }

  static void add(Words& part, Op op, const Words& operands) {
    part.push_back((operands.size() + 1) << 16U | static_cast<std::uint32_t>(op));
    part.insert(part.end(), operands.begin(), operands.end());
  }

  std::uint32_t constant(std::uint32_t type, double value) {
    auto& id = constants_[{type, value}];
    if (id != 0) return id;
    Words operands{type, id = new_id()};
    const auto& defined = module_.definition(type);
    const bool is_vector = defined.op() == Op::type_vector;
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (is_vector) {
      operands.resize(2 + std::min(defined[3], 16U), constant(defined[2], value));
    } else if (defined[2] == 32) {
      operands.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    } else {
      operands.insert(operands.end(),
                      {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)});
    }
    add(start_, is_vector ? Op::constant_composite : Op::constant, operands);
    return id;
  }

  const SpirvModule& module_;
  Words start_;  // all before the first function
  Words code_;
  std::map<std::pair<std::uint32_t, double>, std::uint32_t> constants_;
};

}  // namespace

std::vector<SpirvParameter> parameters_of(const std::vector<SpirvModule>& modules,
                                          std::string_view kernel) {
  std::vector<SpirvParameter> all;
  for (const auto& module : modules) {
    for (const auto* one : module.function(module.kernel(kernel))) {
      if (one->op() != Op::function_parameter) continue;
      const auto& declared = module.definition((*one)[1]);
      const auto id = declared.op() == Op::type_pointer ? declared[3] : (*one)[1];
      const auto& type = module.definition(id);
      auto& parameter = all.emplace_back(
          SpirvParameter{module.name_of((*one)[2]), std::string(scalar_name(type))});
      if (type.op() == Op::type_vector) {
        parameter.type = text::format("{}{}", scalar_name(module.definition(type[2])), type[3]);
      } else if (parameter.type.empty()) {
        parameter.layout = SpirvTypes(module).layout(id);
      }
    }
  }
  return all;
}

Traits traits_of(const std::vector<SpirvModule>& modules, std::string_view kernel) {
  for (const auto& module : modules) {
    if (const auto id = module.kernel(kernel)) return SpirvReach(modules).from(module, id);
  }
  return {.keeps_pointers = true, .uses_groups = true, .loops_end = false, .reads_machine = true};
}

bool has_fast_math(const std::vector<SpirvModule>& modules) {
  return std::any_of(modules.begin(), modules.end(), [](const SpirvModule& module) {
    const auto& all = module.instructions;
    return std::any_of(all.begin(), all.end(), [](const Instruction& one) {
      return one.op() == Op::decorate &&
             one[2] == static_cast<std::uint32_t>(Decoration::fast_math);
    });
  });
}

std::string nudged(const SpirvModule& module, double step) { return SpirvNudger(module).run(step); }

}  // namespace clprobe::kernel_source
