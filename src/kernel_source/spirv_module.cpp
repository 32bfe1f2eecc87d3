#include "kernel_source/spirv_module.hpp"

#include <cstring>

namespace clprobe::kernel_source {

std::string Instruction::text_from(std::size_t word) const {
  if (word >= words.size()) return "";
  const std::string all(reinterpret_cast<const char*>(&words[word]), 4 * (words.size() - word));
  return all.substr(0, all.find('\0'));
}

SpirvModule::SpirvModule(std::string_view bytes) {
  constexpr std::uint32_t magic = 0x07230203;
  std::vector<std::uint32_t> words(bytes.size() / 4);
  if (words.size() < header_words) return;
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  if (words.front() != magic) return;
  header.assign(words.begin(), words.begin() + header_words);
  for (auto at = words.begin() + header_words; at != words.end();) {
    const std::ptrdiff_t length = *at >> 16U;
    if (length == 0 || length > words.end() - at) {
      instructions.clear();
      return;
    }
    instructions.push_back({{at, at + length}});
    at += length;
  }
  for (std::size_t i = 0; i < instructions.size(); ++i) index(i);
}

void SpirvModule::index(std::size_t position) {
  const auto& one = instructions[position];
  const auto op = one.op();
  if (op >= Op::type_int && op <= Op::type_pointer) definitions_[one[1]] = position;
  if (op == Op::ext_inst_import) definitions_[one[1]] = position;
  if (op == Op::constant || op == Op::spec_constant_op || op == Op::variable || op == Op::function)
    definitions_[one[2]] = position;
  if (op == Op::memory_model && one[1] == 1) pointer_size = 4;
  if (op == Op::name) names_[one[1]] = position;
  if (op == Op::entry_point) kernels_[one.text_from(3)] = one[2];
  if (op == Op::group_decorate) {
    std::vector<std::size_t> of_group;
    for (auto [at, end] = decorations_.equal_range(one[1]); at != end; ++at)
      of_group.push_back(at->second);
    for (std::size_t i = 2; i < one.words.size(); ++i) {
      for (const auto each : of_group) decorations_.emplace(one[i], each);
    }
  }
  if (op != Op::decorate) return;
  decorations_.emplace(one[1], position);
  // The last word is 1 for an import.
  if (one[2] == static_cast<std::uint32_t>(Decoration::linkage) && one.words.back() != 1)
    exports_[one.text_from(3)] = one[1];
}

const Instruction& SpirvModule::definition(std::uint32_t id) const {
  const auto found = definitions_.find(id);
  return found != definitions_.end() ? instructions[found->second] : none_;
}

std::vector<const Instruction*> SpirvModule::function(std::uint32_t id) const {
  std::vector<const Instruction*> all;
  if (definition(id).op() != Op::function) return all;
  for (auto i = definitions_.at(id);
       i < instructions.size() && instructions[i].op() != Op::function_end; ++i)
    all.push_back(&instructions[i]);
  return all;
}

const Instruction& SpirvModule::decoration(std::uint32_t id, Decoration kind) const {
  for (auto [at, end] = decorations_.equal_range(id); at != end; ++at) {
    const auto& one = instructions[at->second];
    if (one[2] == static_cast<std::uint32_t>(kind)) return one;
  }
  return none_;
}

std::string SpirvModule::name_of(std::uint32_t id) const {
  const auto found = names_.find(id);
  return found != names_.end() ? instructions[found->second].text_from(2) : "";
}

std::uint32_t SpirvModule::kernel(std::string_view name) const {
  const auto found = kernels_.find(name);
  return found != kernels_.end() ? found->second : 0;
}

std::uint32_t SpirvModule::exported(std::string_view name) const {
  const auto found = exports_.find(name);
  return found != exports_.end() ? found->second : 0;
}

std::uint32_t SpirvModule::float_width(std::uint32_t type) const {
  const auto& given = definition(type);
  const auto& scalar = given.op() == Op::type_vector ? definition(given[2]) : given;
  return scalar.op() == Op::type_float ? scalar[2] : 0;
}

}  // namespace clprobe::kernel_source
