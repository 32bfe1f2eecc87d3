#include "reduce/macros.hpp"

#include <algorithm>

namespace clprobe::reduce {
namespace {

struct Macro {
  std::string_view name;
  std::optional<std::vector<std::string_view>> parameters;
  bool is_variadic = false;
  Tokens body;

  bool mentions(std::string_view word) const {
    return std::find(body.begin(), body.end(), word) != body.end();
  }
};

Macro macro_in(const Token& directive) {
  const Code code(joined_operators(kernel_source::tokens_of(directive.text)));
  Macro macro{code[2].text};
  std::size_t body = 3;
  if (code[3] == "(" && code[3].text.data() == macro.name.data() + macro.name.size()) {
    macro.parameters.emplace();
    for (const auto& [start, end] : pieces_in(code, 3)) {
      macro.parameters->push_back(code.is_word(start) ? code[start].text : "__VA_ARGS__");
      macro.is_variadic = code[end - 1] == ".";
    }
    body = code.partner(3) + 1;
  }
  for (; body < code.size(); ++body) macro.body.push_back(code[body]);
  return macro;
}

Tokens body_for(const Macro& macro, const Code& code, const std::vector<Span>& arguments) {
  const auto names = macro.parameters.value_or(std::vector<std::string_view>());
  Tokens made;
  bool pastes = false;
  for (const auto& token : macro.body) {
    if (token == "##") {
      pastes = true;
      continue;
    }
    const std::size_t index = std::find(names.begin(), names.end(), token.text) - names.begin();
    auto added = index == names.size()      ? Tokens{copy_of(token)}
                 : index < arguments.size() ? copy_of(code, arguments[index])
                                            : Tokens();
    if (std::exchange(pastes, false) && !made.empty() && !added.empty()) {
      const auto pasted = new_tokens(std::string(made.back().text).append(added.front().text));
      made.pop_back();
      added.erase(added.begin());
      added.insert(added.begin(), pasted.begin(), pasted.end());
    }
    made.insert(made.end(), added.begin(), added.end());
  }
  return made;
}

// For its uses in the code, up to where the name gets another meaning.
std::vector<Splice> inlinings_of(const Code& code, std::size_t definition) {
  const auto macro = macro_in(code[definition]);
  const auto undefinition = "#undef " + std::string(macro.name);
  std::vector<Splice> splices;
  if (macro.mentions(macro.name) || macro.mentions("#")) return splices;
  for (auto i = definition + 1; i < code.size(); ++i) {
    if (code[i] == undefinition || macro_defined_by(code[i]) == macro.name) break;
    if (code[i] != macro.name || (macro.parameters && code[i + 1] != "(")) continue;
    auto arguments = macro.parameters ? pieces_in(code, i + 1) : std::vector<Span>();
    if (macro.is_variadic && arguments.size() > macro.parameters.value().size())
      arguments[macro.parameters.value().size() - 1].end = arguments.back().end;
    const auto last = macro.parameters ? code.partner(i + 1) : i;
    splices.push_back(splice(code, {i, last + 1}));
    splices.back().with = body_for(macro, code, arguments);
    i = last;
  }
  return splices;
}

// Those that paste names come last, since their arguments may be macros.
bool inline_next(Tokens& tokens, bool may_paste) {
  bool has_changed = false;
  std::optional<Code> code(std::in_place, tokens);
  for (std::size_t i = 0; i < code->size(); ++i) {
    const auto& token = (*code)[i];
    if (macro_defined_by(token).empty() || text::contains(token.text, "##") != may_paste) continue;
    const auto splices = inlinings_of(*code, i);
    if (splices.empty()) continue;
    has_changed = make_splices(tokens, splices);
    if (may_paste) break;
    code.emplace(tokens);
  }
  return has_changed;
}

}  // namespace

Cuts macro_cuts(const Candidate& candidate) {
  const Shape shape(candidate.tokens);
  const auto& code = shape.code;
  Cuts cuts;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const auto name = macro_defined_by(code[i]);
    const auto& places = shape.places_of(name);
    if (name.empty() || std::any_of(places.begin(), places.end(), [&](std::size_t at) {
          return !macro_defined_by(code[at]).empty() && macro_defined_by(code[at]) != name;
        }))
      continue;
    cuts.push_back({inlinings_of(code, i)});
    cuts.back().splices.push_back(splice(code, {i, i + 1}));
  }
  return cuts;
}

Tokens with_macros_inlined(Tokens tokens) {
  // Macros may name each other in a circle.
  constexpr std::size_t most_rounds = 200;
  constexpr std::size_t most_tokens = 1U << 18U;
  for (std::size_t round = 0; round < most_rounds && tokens.size() < most_tokens; ++round) {
    if (!inline_next(tokens, false) && !inline_next(tokens, true)) break;
  }
  return tokens;
}

}  // namespace clprobe::reduce
