#include "target/features.hpp"

#include <map>

#include "kernel_source/declarations.hpp"
#include "kernel_source/features.hpp"
#include "target/overloads.hpp"
#include "text/build_options.hpp"
#include "text/format.hpp"
#include "text/paths.hpp"

namespace clprobe::target {
namespace {

using kernel_source::Code;
using kernel_source::Outline;
using kernel_source::Token;

// As in "#ifndef BLUR_H" and "#define BLUR_H", from the '#' on.
bool is_include_guard(const Code& code, std::size_t at) {
  return code[at + 1] == "ifndef" && code[at + 4] == "define" &&
         code[at + 5].text == code[at + 2].text && code[at + 6].directive != code[at + 5].directive;
}

// The tokens that every device compiles. A macro may drop its arguments, so they are left out.
Code certain_code(std::string_view source, const Outline& outline) {
  const Code code(kernel_source::tokens_of(source));
  kernel_source::Tokens kept;
  std::vector<bool> is_certain{true};
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].directive == 0) {
      if (is_certain.back()) kept.push_back(code[i]);
      const auto found = outline.named(code[i].text);
      if (code[i + 1] == "(" && !found.empty() &&
          found.front()->kind == kernel_source::Definition::Kind::macro)
        i = code.partner(i + 1);
    } else if (code[i].directive != code[i - 1].directive) {
      const auto name = code[i + 1].text;
      if (name.starts_with("if"))
        is_certain.push_back(is_certain.back() && is_include_guard(code, i));
      if (name.starts_with("el")) is_certain.back() = false;
      if (name == "endif" && is_certain.size() > 1) is_certain.pop_back();
    }
  }
  return Code(std::move(kept));
}

// Only types and calls count: a variable may have any name. A pointer to half needs no feature.
std::string feature_at(const Code& code, std::size_t at, const Outline& outline) {
  auto word = code[at];
  for (std::size_t depth = 0; outline.defines(word.text); ++depth) {
    constexpr std::size_t deepest = 8;
    const auto found = outline.named(word.text);
    const auto& only = *found.front();
    if (found.size() > 1 || only.kind != kernel_source::Definition::Kind::macro ||
        only.tokens.size() != 1 || !kernel_source::scalar_of(word.text).empty() || depth == deepest)
      return "";
    word = only.tokens.front();
  }
  const bool declares_value =
      code.is_word(at + 1) &&
      !is_word_among(code[at + 1], "const volatile *global *local *constant *private *generic") &&
      code[at - 1] != "typedef" && code[at - 2] != "typedef";
  const bool is_type = !kernel_source::scalar_of(word.text).empty() &&
                       (!word.text.starts_with("half") || declares_value);
  const bool is_call = code[at + 1] == "(" && !word.text.starts_with("cl_");
  return is_type || is_call ? kernel_source::feature_behind(word) : "";
}

}  // namespace

text::Strings missing_features(const launch::TestProgram& file, const Claims& claims) {
  text::Strings phrases;
  const auto add = [&](const std::string& user, const std::string& what) {
    auto phrase = text::format("{} needs {}, which the device does not claim", user, what);
    if (!text::has(phrases, phrase)) phrases.push_back(std::move(phrase));
  };
  if (file.program.is_spirv && !text::contains(claims.text("CL_DEVICE_IL_VERSION"), "SPIR-V"))
    add("the program", "SPIR-V");
  if (file.is_linked() && claims.api_version() < version(1, 2)) add("linking", "OpenCL 1.2");
  std::map<std::string, std::string> first_uses;
  // A source may have line marks of its own, with folders.
  const auto note_use = [&](const std::string& feature, const Token& token) {
    first_uses.try_emplace(feature, text::format("{}:{}", text::path_tail(token.file), token.line));
  };
  for (const auto& [program, options] : file.units()) {
    if (program.is_binary) continue;
    for (const auto& option : text::options_in(options)) {
      if (option.starts_with("-cl-std=CL") && !text::contains(option, "++") &&
          parse_version(option) > claims.c_versions().back())
        add(option, "OpenCL C " + version_text(parse_version(option)));
    }
    const Outline outline(program.content, options);
    const auto code = certain_code(program.content, outline);
    for (std::size_t i = 0; i < code.size(); ++i) {
      const auto feature = code.is_word(i) ? feature_at(code, i, outline) : "";
      if (!feature.empty()) note_use(feature, code[i]);
      if (!claims.has_int64() && kernel_source::is_long(code[i]))
        note_use("cles_khr_int64", code[i]);
    }
    for (const auto& [feature, token] : overloads_needed(program.content, code, outline))
      note_use(feature, token);
  }
  for (const auto& [feature, place] : first_uses) {
    if (!kernel_source::claims_feature(claims, feature)) add(place, feature);
  }
  return phrases;
}

std::vector<bool> constant_arguments(const launch::TestProgram& file, const launch::Launch& test) {
  const std::vector<bool> none(test.arguments.size());
  std::optional<std::vector<bool>> all;
  for (const auto& unit : file.units()) {
    if (unit.program.is_binary) continue;
    const auto code = kernel_source::code_of(unit.program.content);
    for (const auto& function : kernel_source::functions_in(code)) {
      if (code[function.name].text != test.kernel) continue;
      const auto parameters = kernel_source::parameters_of(code, function);
      if (parameters.size() != none.size()) return none;
      if (!all) all.emplace(none.size(), true);
      for (std::size_t i = 0; i < none.size(); ++i) {
        const auto has = [&](std::string_view words) {
          return code.has_any(parameters[i].start, parameters[i].end, words);
        };
        // With both, an #if chooses.
        if (!has("constant __constant") || has("global __global")) (*all)[i] = false;
      }
    }
  }
  return all.value_or(none);
}

}  // namespace clprobe::target
