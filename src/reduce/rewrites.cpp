#include "reduce/rewrites.hpp"

#include <algorithm>

#include "reduce_helpers.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

using Kind = Rewrite::Kind;

struct TextChange {
  Span span;
  std::string before;
  std::string after = {};
  bool replaces = false;
};

// "" if there is none for this built-in function.
std::string_view spelling_of(std::string_view function) {
  const auto all = reduce_helpers::spellings.content;
  const auto start = all.find(text::format("#define {}_by_hand$(", function));
  constexpr std::string_view last = "})\n";
  return start == all.npos ? "" : all.substr(start, all.find(last, start) + last.size() - start);
}

Tokens live_tokens_of(const RewriteSource& source) {
  auto tokens = joined_operators(kernel_source::tokens_of(source.text));
  for (auto& token : tokens) token.file = token.file.empty() ? source.name : token.file;
  std::erase_if(tokens, [&](const Token& token) {
    return !source.live.contains({token.file, token.line});
  });
  return tokens;
}

std::set<std::string_view> words_in(const RewriteSource& source) {
  std::set<std::string_view> words;
  for (const auto part : {source.text, source.program}) {
    for (const auto& token : kernel_source::tokens_of(part)) words.insert(token.text);
  }
  return words;
}

Tokens without_directives(Tokens tokens) {
  std::erase_if(tokens, [](const Token& token) { return token.directive != 0; });
  return tokens;
}

class Finder {
 public:
  explicit Finder(const RewriteSource& source)
      : source_(source), live_(live_tokens_of(source)), shape_(without_directives(live_)) {}

  std::vector<Rewrite> all() {
    for (const auto& variable : shape_.variables()) add_for(variable);
    shape_.for_each_statement([&](const Statement& statement) { add_for(statement); });
    for (const auto& item : shape_.items) {
      if (item.function) add_for(item, *item.function);
    }
    add_calls();
    return std::move(found_);
  }

 private:
  bool is_suspect(const Token& token) const {
    return source_.suspect.contains({token.file, token.line});
  }

  // One that hides none of the program's.
  std::string fresh(std::string name) const {
    while (words_.contains(name)) name += '_';
    return name;
  }

  void add(Kind kind, std::size_t place, const std::string& description,
           const std::vector<TextChange>& changes) {
    auto& made =
        found_.emplace_back(Rewrite{kind, description, code_[place], is_suspect(code_[place])});
    for (const auto& [span, before, after, replaces] : changes) {
      Tokens tokens;
      for (auto i = span.start; i < span.end; ++i) {
        if (replaces || i == span.start || i + 1 == span.end) tokens.push_back(code_[i]);
      }
      made.changes.push_back({std::move(tokens), before, after, replaces});
    }
  }

  void add_prefix(Kind kind, std::size_t at, const std::string& description, std::string words) {
    add(kind, at, description, {{{at, at + 1}, std::move(words) + " "}});
  }

  // Also in a macro.
  void add_calls() {
    std::string suffix = "_";
    while (std::any_of(words_.begin(), words_.end(),
                       [&](auto word) { return word.ends_with(suffix); }))
      suffix += '_';
    for (std::size_t i = 1; i + 1 < live_.size(); ++i) {
      const auto& token = live_[i];
      if (token.kind != Token::Kind::word || live_[i + 1] != "(" || live_[i - 1] == "define" ||
          shape_.function_named(token.text) != nullptr)
        continue;
      const auto replace = [&](Kind kind, std::string description, std::string with) -> Rewrite& {
        return found_.emplace_back(Rewrite{kind,
                                           std::move(description),
                                           token,
                                           is_suspect(token),
                                           {{{token}, std::move(with), "", true}}});
      };
      if (const auto macro = spelling_of(token.text); !macro.empty()) {
        replace(Kind::spelling, text::format("write {}() out", token.text),
                text::format("{}_by_hand{}", token.text, suffix))
            .definition = text::replace_all(macro, "$", suffix);
      }
      if (is_word_among(token, "mem_fence *_mem_fence") && !source_.may_wait) {
        replace(Kind::no_fence,
                text::format("drop {}, which is right only if no work-item relies on the order of "
                             "another's stores",
                             token.text),
                "(void)");
      }
    }
  }

  void add_for(const Variable& variable) {
    const auto& [declarator, type, statement, scope_end] = variable;
    const auto at = declarator.name;
    const auto name = code_[at].text;
    const bool takes_number =
        declarator.is_pointer || !code_.has_any(type.start, type.end, "local __local struct union");
    if (statement.size() > 0 && !declarator.is_initialised && declarator.dimensions == 0 &&
        takes_number) {
      add(Kind::initial_value, at, text::format("give '{}' an initial value", name),
          {{{at, at + 1}, "", " = 0"}});
    }
    const auto description = text::format("make '{}' volatile", name);
    if (declarator.is_pointer) add_prefix(Kind::volatile_variable, at, description, "volatile");
    if (code_.has_any(type.start, at, "volatile image?d* sampler_t event_t") ||
        !qualified_.insert(type.start).second)
      return;
    add(declarator.is_pointer ? Kind::volatile_pointee : Kind::volatile_variable, at,
        declarator.is_pointer ? text::format("make what '{}' points to volatile", name)
                              : description,
        {{{type.start, type.start + 1}, "volatile "}});
  }

  void add_for(const Statement& statement) {
    const auto at = statement.keyword;
    if (statement.kind == Statement::Kind::loop) {
      add_prefix(Kind::no_unrolling, at, "do not unroll the loop", "_Pragma(\"nounroll\")");
      add_prefix(Kind::unrolling, at, "unroll the loop", "_Pragma(\"unroll\")");
      add_prefix(Kind::no_vectorising, at, "do not vectorise the loop",
                 "_Pragma(\"clang loop vectorize(disable)\")");
    }
    if (statement.kind == Statement::Kind::block) add_barriers(statement);
    for (const auto& expression : shape_.expressions_of(statement)) add_splits(expression, true);
  }

  // All work-items reach a barrier, and so every place in its block that no jump may skip.
  void add_barriers(const Statement& block) {
    const auto barrier =
        std::find_if(block.parts.begin(), block.parts.end(),
                     [&](const Statement& one) { return code_[one.start] == "barrier"; });
    if (barrier == block.parts.end()) return;
    const auto add_after = [&](Span span, std::size_t place) {
      const auto [from, to] = std::minmax(span.end, barrier->start);
      if (!code_.has_any(from, to, "return break continue goto case default"))
        add(Kind::barrier, place, "add a barrier",
            {{span, "", " " + code_.text(barrier->start, barrier->end)}});
    };
    for (const auto& part : block.parts) {
      if (!part.parts.empty() || code_[part.start] == "barrier") add_after(part, part.start);
    }
    add_after({block.start, block.start + 1}, barrier->start);
  }

  // The compiler knows nothing of a value that has been through a volatile variable.
  void add_splits(const Expression& expression, bool is_value) {
    using enum Expression::Kind;
    const auto kind = expression.kind;
    constexpr std::size_t most_tokens = 100;
    if (is_value && expression.size() <= most_tokens && code_[expression.start] != "{" &&
        (kind == binary || kind == conditional || kind == cast ||
         (kind == call && code_[expression.end] != ";") ||
         (kind == call && is_assignment(code_[expression.start - 1])))) {
      const auto words = code_.text(expression.start, expression.end);
      add(Kind::expression, expression.start,
          text::format("pass the value of one {} through a volatile variable",
                       kind == call ? "call" : "expression"),
          {{expression, text::format("({{ volatile __typeof__({}) {} = ", words, apart_),
            "; " + apart_ + "; })"}});
    }
    for (const auto& operand : expression.operands)
      add_splits(operand, kind != assignment || operand.start > expression.mark);
  }

  // None unless every launch of the file has the same.
  std::optional<std::size_t> size_known_as(std::string_view function, std::size_t dimension) const {
    std::set<std::size_t> sizes;
    for (const auto& launch : source_.launches) {
      const auto& own = function == "get_local_size" ? launch.local : launch.global;
      if (dimension >= own.size()) return std::nullopt;
      sizes.insert(own[dimension]);
    }
    return sizes.size() == 1 ? std::optional(*sizes.begin()) : std::nullopt;
  }

  void add_work_item_functions(const Item& item) {
    std::map<std::string, std::vector<Span>> calls;
    for (auto i = item.body.start; i < item.end; ++i) {
      if (is_word_among(code_[i], "get_local_* get_global_* get_group_id get_num_groups") &&
          code_[i + 2].kind == Token::Kind::number && code_[i + 3] == ")")
        calls[code_.text(i, i + 4)].push_back({i, i + 4});
    }
    for (const auto& [call, spans] : calls) {
      const auto suspect = std::find_if(spans.begin(), spans.end(),
                                        [&](Span one) { return is_suspect(code_[one.start]); });
      const auto place = (suspect != spans.end() ? *suspect : spans.front()).start;
      const auto function = code_[place].text;
      const auto replacing = [&, &all = spans](const std::string& words) {
        std::vector<TextChange> changes;
        for (const auto& span : all) changes.push_back({span, words, "", true});
        return changes;
      };
      const auto name = fresh(text::format("{}_{}", function.substr(4), code_[place + 2].text));
      for (const std::string qualifier : {"const", "volatile"}) {
        auto changes = replacing(name);
        changes.push_back({{item.body.start, item.body.start + 1},
                           "",
                           text::format(" {} size_t {} = {};", qualifier, name, call)});
        add(qualifier == "const" ? Kind::hoisting : Kind::volatile_hoisting, place,
            text::format("read {} once, into a {} variable", call, qualifier), changes);
      }
      const auto size = function.ends_with("al_size")
                            ? size_known_as(function, code_[place + 2].text.front() - '0')
                            : std::nullopt;
      if (!size) continue;
      add(Kind::constant_size, place,
          text::format("replace {} by {}, which is right only for launches of that size", call,
                       *size),
          replacing(text::format("(size_t){}", *size)));
    }
  }

  void add_for(const Item& item, const kernel_source::Function& function) {
    const auto name = code_[function.name].text;
    const auto attribute = [&](Kind kind, const std::string& words) {
      add(kind, function.name, text::format("declare '{}' {}", name, words),
          {{{item.start, item.start + 1}, "__attribute__((" + words + ")) "}});
    };
    const auto& launches = source_.launches;
    const bool is_launched = std::any_of(launches.begin(), launches.end(),
                                         [&](const auto& one) { return one.kernel == name; });
    if (is_launched) {
      // Intel's compiler then leaves work-items apart.
      attribute(Kind::vector_hint, "vec_type_hint(float4)");
    } else {
      attribute(Kind::no_inlining, "noinline");
      attribute(Kind::inlining, "always_inline");
    }
    attribute(Kind::no_optimising, "optnone");
    add_work_item_functions(item);
  }

  const RewriteSource& source_;
  Tokens live_;
  Shape shape_;
  const Code& code_ = shape_.code;
  std::set<std::string_view> words_ = words_in(source_);
  std::string apart_ = fresh("apart");
  std::set<std::size_t> qualified_;  // the starts of types
  std::vector<Rewrite> found_;
};

}  // namespace

std::vector<Rewrite> rewrites_of(const RewriteSource& source) { return Finder(source).all(); }

Rewritten rewritten(std::string_view text, const Rewrites& rewrites) {
  kernel_source::Rewriter rewriter(text, text);
  for (const auto* rewrite : rewrites) {
    for (const auto& [tokens, before, after, replaces] : rewrite->changes) {
      for (std::size_t i = 0; replaces && i < tokens.size(); ++i) rewriter.replace(tokens[i], "");
      rewriter.wrap(tokens.front(), tokens.back(), before, after);
    }
  }
  Rewritten made{rewriter.result()};
  for (const auto* rewrite : rewrites) {
    if (!text::contains(made.definitions, rewrite->definition))
      made.definitions += rewrite->definition;
  }
  if (made.definitions.empty()) return made;
  if (text::contains(text, "\r\n"))
    made.definitions = text::replace_all(made.definitions, "\n", "\r\n");
  made.first_line = text::count(
      text.substr(0, kernel_source::tokens_of(text).front().text.data() - text.data()), "\n");
  return made;
}

std::string Rewritten::whole() const {
  std::size_t at = 0;
  for (std::size_t line = 0; line < first_line; ++line) at = text.find('\n', at) + 1;
  return std::string(text).insert(at, definitions);
}

std::string unified_diff(const std::string& name, std::string_view before, const Rewritten& after) {
  constexpr std::size_t context = 3;
  const auto old_lines = text::split(before, '\n');
  const auto new_lines = text::split(after.text, '\n');
  const auto count = old_lines.size() - (before.ends_with('\n') ? 1 : 0);
  const auto added = text::count(after.definitions, "\n");
  const auto is_shown = [&](std::size_t i) {
    for (auto other = i - std::min(i, context); other < std::min(i + context + 1, count); ++other) {
      if (old_lines[other] != new_lines[other] || (other == after.first_line && added > 0))
        return true;
    }
    return false;
  };
  const auto line = [&](char sign, std::string_view words, std::size_t i) {
    return text::format("{}{}\n{}", sign, words,
                        i + 1 == old_lines.size() ? "\\ No newline at end of file\n" : "");
  };
  // A tab ends a name that has spaces.
  auto diff = text::format("--- {0}\t\n+++ {0}\t\n", name);
  for (std::size_t i = 0; i < count; ++i) {
    const auto start = i;
    std::string hunk;
    for (; i < count && is_shown(i); ++i) {
      if (i == after.first_line && added > 0) {
        hunk += "+" + text::replace_all(after.definitions, "\n", "\n+");
        hunk.pop_back();
      }
      hunk += old_lines[i] == new_lines[i]
                  ? line(' ', old_lines[i], i)
                  : line('-', old_lines[i], i) + line('+', new_lines[i], i);
    }
    if (i == start) continue;
    const auto new_number = [&](std::size_t old) {
      return old + (old > after.first_line ? added : 0);
    };
    diff += text::format("@@ -{},{} +{},{} @@\n{}", start + 1, i - start, new_number(start) + 1,
                         new_number(i) - new_number(start), hunk);
  }
  return diff;
}

RewriteSource::Lines lines_of(const Tokens& tokens) {
  RewriteSource::Lines lines;
  for (const auto& token : tokens) lines.emplace(token.file, token.line);
  return lines;
}

}  // namespace clprobe::reduce
