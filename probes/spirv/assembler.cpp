#include "spirv/assembler.hpp"

#include <cctype>
#include <map>
#include <stdexcept>
#include <string>

#include "text/strings.hpp"

namespace clprobe::probes {
namespace {

using Words = std::vector<std::uint32_t>;

// In the order in which a module holds them.
enum class Part : std::uint8_t {
  capability,
  imported,
  model,
  entry_point,
  decoration,
  declaration,
  code
};

struct Opcode {
  std::uint32_t number;
  Part part = Part::code;
  bool has_type = true;  // if so, the type goes before the result
};

const std::map<std::string, Opcode>& opcodes() {
  static const std::map<std::string, Opcode> all{
      {"OpExtInstImport", {11, Part::imported, false}},
      {"OpExtInst", {12}},
      {"OpMemoryModel", {14, Part::model}},
      {"OpEntryPoint", {15, Part::entry_point}},
      {"OpCapability", {17, Part::capability}},
      {"OpTypeVoid", {19, Part::declaration, false}},
      {"OpTypeBool", {20, Part::declaration, false}},
      {"OpTypeInt", {21, Part::declaration, false}},
      {"OpTypeVector", {23, Part::declaration, false}},
      {"OpTypeArray", {28, Part::declaration, false}},
      {"OpTypePointer", {32, Part::declaration, false}},
      {"OpTypeFunction", {33, Part::declaration, false}},
      {"OpConstant", {43, Part::declaration}},
      {"OpSpecConstant", {50, Part::declaration}},
      {"OpFunction", {54}},
      {"OpFunctionParameter", {55}},
      {"OpFunctionEnd", {56}},
      {"OpVariable", {59, Part::declaration}},
      {"OpLoad", {61}},
      {"OpStore", {62}},
      {"OpInBoundsAccessChain", {66}},
      {"OpInBoundsPtrAccessChain", {70}},
      {"OpDecorate", {71, Part::decoration}},
      {"OpCompositeExtract", {81}},
      {"OpIAdd", {128}},
      {"OpISub", {130}},
      {"OpIMul", {132}},
      {"OpULessThan", {176}},
      {"OpBitwiseAnd", {199}},
      {"OpControlBarrier", {224}},
      {"OpPhi", {245}},
      {"OpLabel", {248, Part::code, false}},
      {"OpBranch", {249}},
      {"OpBranchConditional", {250}},
      {"OpReturn", {253}},
  };
  return all;
}

const std::map<std::string, std::uint32_t>& enumerants() {
  static const std::map<std::string, std::uint32_t> all{
      {"None", 0},       {"Addresses", 4},           {"Kernel", 6}, {"Int64", 11},
      {"Physical32", 1}, {"Physical64", 2},          {"OpenCL", 2}, {"Input", 1},
      {"Workgroup", 4},  {"CrossWorkgroup", 5},      {"SpecId", 1}, {"BuiltIn", 11},
      {"Constant", 22},  {"GlobalInvocationId", 28}, {"clz", 151},  {"rotate", 161},
  };
  return all;
}

template <class T>
const T& entry_for(const std::map<std::string, T>& table, const std::string& word) {
  const auto found = table.find(word);
  if (found == table.end()) throw std::logic_error("the SPIR-V assembler does not know " + word);
  return found->second;
}

class Assembler {
 public:
  void add(text::Strings tokens) {
    const bool has_result = tokens.size() > 2 && tokens[1] == "=";
    const auto& opcode = entry_for(opcodes(), tokens[has_result ? 2 : 0]);
    const auto result = tokens.front();
    tokens.erase(tokens.begin(), tokens.begin() + (has_result ? 3 : 1));
    if (has_result)
      tokens.insert(tokens.begin() + (opcode.has_type && !tokens.empty() ? 1 : 0), result);

    auto& words = parts_[opcode.part];
    const auto start = words.size();
    words.push_back(opcode.number);
    for (const auto& token : tokens) encode(token, words);
    words[start] |= static_cast<std::uint32_t>(words.size() - start) << 16U;
  }

  Words finish(unsigned minor) const {
    constexpr std::uint32_t magic = 0x07230203;
    Words words{magic, 1U << 16U | minor << 8U, 0, static_cast<std::uint32_t>(ids_.size() + 1), 0};
    for (const auto& part : parts_)
      words.insert(words.end(), part.second.begin(), part.second.end());
    return words;
  }

 private:
  void encode(const std::string& token, Words& words) {
    if (token.front() == '%') {
      words.push_back(
          ids_.try_emplace(token, static_cast<std::uint32_t>(ids_.size() + 1)).first->second);
    } else if (token.front() == '"') {
      const auto letters = token.substr(1, token.size() - 2) + '\0';
      for (std::size_t i = 0; i < letters.size(); ++i) {
        if (i % 4 == 0) words.push_back(0);
        words.back() |= std::uint32_t{static_cast<unsigned char>(letters[i])} << (i % 4 * 8);
      }
    } else if (std::isdigit(static_cast<unsigned char>(token.front())) != 0) {
      words.push_back(static_cast<std::uint32_t>(std::stoul(token)));
    } else {
      words.push_back(entry_for(enumerants(), token));
    }
  }

  std::map<std::string, std::uint32_t> ids_;
  std::map<Part, Words> parts_;
};

}  // namespace

std::vector<std::uint32_t> assemble_spirv(std::string_view assembly, unsigned minor) {
  Assembler assembler;
  for (const auto line : text::lines(assembly)) {
    auto tokens = text::words(line.substr(0, line.find(';')));
    if (!tokens.empty()) assembler.add(std::move(tokens));
  }
  return assembler.finish(minor);
}

}  // namespace clprobe::probes
