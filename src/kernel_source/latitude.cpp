#include "kernel_source/latitude.hpp"

#include <algorithm>
#include <cstdlib>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

bool is_any_of(const Token& token, std::string_view globs) {
  static thread_local std::map<std::string_view, text::Strings> lists;
  auto& list = lists[globs];
  if (list.empty()) list = text::words(globs);
  return token.kind == Token::Kind::word && text::matches_any(list, token.text);
}

constexpr std::string_view floating_words = R"(float float? float16 double double? double16 half
  half? half16 convert_float* convert_double* convert_half* as_float* as_double* as_half* v*_half*
  *_imagef *_imageh atomic_float atomic_double)";
constexpr std::string_view rounding_functions = R"(sin cos tan sinh cosh tanh ?sin ?cos ?tan ?sinh
  ?cosh ?tanh atan2 sinpi cospi tanpi sincos exp exp2 exp10 expm1 log log2 log10 log1p pow pown powr
  rootn sqrt rsqrt cbrt hypot erf erfc ?gamma mad mix smoothstep dot length distance normalize)";
constexpr std::string_view group_words = R"(get_local_* get_group_id get_num_groups barrier
  work_group_* get_enqueued_local_size local __local)";

// Sums, counts and extremes come out the same in any order, unless the kernel looks at the steps.
bool shows_order(const Tokens& tokens, const std::vector<std::size_t>& partners, std::size_t i) {
  if (!is_any_of(tokens[i], "atom_* atomic_*") || i + 1 == tokens.size() || tokens[i + 1] != "(")
    return false;
  const auto after = partners[i + 1] + 1;
  if (i == 0 || after == tokens.size() || tokens[after] != ";" ||
      is_any_of(tokens[i], "*xchg *exchange* *store*"))
    return true;
  const auto& before = tokens[i - 1];
  if (before == ")")
    return partners[i - 1] == 0 || !is_any_of(tokens[partners[i - 1] - 1], "if for while");
  return !(before == ";" || before == "{" || before == "}" || before == "else");
}

bool is_variable_of_program(const Definition& definition) {
  const auto& tokens = definition.tokens;
  const auto end = std::find_if(tokens.begin(), tokens.end(), [](const Token& token) {
    return token == "=" || token == "(" || token == "{" || token == ";";
  });
  return definition.kind == Definition::Kind::declaration && end != tokens.end() &&
         (*end == "=" || *end == ";") && end - tokens.begin() > 1 &&
         std::none_of(tokens.begin(), end, [](const Token& token) {
           return is_any_of(token, "*constant const typedef sampler_t");
         });
}

std::string_view freedom_from(const Token& token, bool has_group_size) {
  if (is_any_of(token, "*sub_group*"))
    return "it uses sub-groups, whose size is the driver's choice";
  if (is_any_of(token, "native_* half_exp* half_log* half_pow* half_sin half_cos half_tan"))
    return "it uses native_ or half_ functions, whose range is the driver's choice";
  if (is_any_of(token, "asm __asm* clock_read*")) return "it uses assembly or a clock";
  if (!has_group_size && is_any_of(token, group_words))
    return "it uses work-groups, and leaves their size to the driver";
  return "";
}

}  // namespace

Latitude latitude_of(const Outline& outline, std::string_view kernel, std::string_view options,
                     bool has_group_size) {
  Latitude latitude{.is_relaxed = text::matches_any({"*-cl-*-math*"}, options)};
  if (outline.has_gaps()) {
    latitude.rounds = true;
    latitude.anything = "it includes a file that clprobe could not read";
  }
  for (const auto* definition : outline.used_by(kernel)) {
    if (definition->kind == Definition::Kind::pragma) continue;
    if (definition->depends_on_device)
      latitude.anything = "an #if makes its code depend on the device";
    if (is_variable_of_program(*definition))
      latitude.anything = "it uses a variable of the program, which is not recorded";
    const auto& tokens = definition->tokens;
    const auto partners = partners_in(tokens);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      latitude.rounds |= tokens[i].is_floating_literal() || is_any_of(tokens[i], floating_words);
      latitude.is_relaxed |= is_any_of(tokens[i], "native_* half* fast_* CLK_FILTER_LINEAR");
      latitude.has_any_order |= shows_order(tokens, partners, i);
      if (const auto why = freedom_from(tokens[i], has_group_size); !why.empty())
        latitude.anything = why;
    }
  }
  return latitude;
}

std::string nudged(std::string_view source, double factor) {
  const auto tokens = tokens_of(source);
  const auto partners = partners_in(tokens);
  std::vector<std::string> spellings;
  for (const auto& token : tokens) spellings.emplace_back(token.text);
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const auto word = tokens[i].text;
    if (tokens[i].is_floating_literal()) {
      // The same factor for all would cancel in a quotient.
      const auto own = 1 + (factor - 1) * static_cast<double>(i % 4 + 1) / 4;
      spellings[i] = text::format("{:a}{}", std::strtod(spellings[i].c_str(), nullptr) * own,
                                  word.substr(word.find_last_not_of("fFhHlL") + 1));
    }
    const bool is_declared = tokens[i - 1].kind == Token::Kind::word && tokens[i - 1] != "return";
    if (tokens[i + 1] == "(" && !is_declared && is_any_of(tokens[i], rounding_functions)) {
      spellings[i] = text::format("({:a}f * {}", factor, word);
      spellings[partners[i + 1]] += ")";
    }
  }
  std::string changed;
  const auto* copied = source.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    changed.append(copied, tokens[i].text.data()).append(spellings[i]);
    copied = tokens[i].text.data() + tokens[i].text.size();
  }
  return changed.append(copied, source.data() + source.size());
}

}  // namespace clprobe::kernel_source
