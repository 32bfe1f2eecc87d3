#include "kernel_source/outline.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

std::string macros_in(std::string_view options) {
  std::string lines;
  for (auto word : text::words(text::replace_all(options, "-D ", "-D"))) {
    if (!word.starts_with("-D")) continue;
    std::replace(word.begin(), word.end(), '=', ' ');
    lines += "#define " + word.substr(2) + "\n";
  }
  return lines;
}

}  // namespace

class Outline::Reader {
 public:
  explicit Reader(Outline& outline) : outline_(outline) {}

  void read(std::string_view source) {
    const auto tokens = tokens_of(source);
    for (std::size_t i = 2; i < tokens.size(); ++i) {
      if (tokens[i].directive != 0 && tokens[i - 1] == "define") macros_.insert(tokens[i].text);
    }
    for (auto token = tokens.begin(); token != tokens.end();) {
      if (token->directive == 0) {
        take(*token++);
        continue;
      }
      const auto end = std::find_if(token, tokens.end(), [&](const Token& later) {
        return later.directive != token->directive;
      });
      if (end - token > 1) follow(token[1].text, Tokens(token + 2, end));
      token = end;
    }
    finish();
  }

 private:
  struct Condition {
    std::size_t depth = 0;  // at which each of its branches starts
    bool depends_on_device = false;
  };

  bool asks_about_device(const Tokens& condition) const {
    return std::any_of(condition.begin(), condition.end(), [&](const Token& token) {
      return text::matches_any({"cl_*", "__*", "FP_FAST_*"}, token.text) &&
             !macros_.contains(token.text) && token != "__FAST_RELAXED_MATH__";
    });
  }

  void follow(std::string_view directive, const Tokens& rest) {
    if (directive.starts_with("if")) {
      conditions_.push_back({depth_, conditions_.back().depends_on_device});
    } else if (directive.starts_with("el") && conditions_.size() > 1) {
      depth_ = conditions_.back().depth;
    } else if (directive == "endif" && conditions_.size() > 1) {
      conditions_.pop_back();
    }
    auto& depends = conditions_.back().depends_on_device;
    if (directive.starts_with("if") || directive == "elif") depends |= asks_about_device(rest);
    outline_.has_gaps_ |= directive == "include";
    if (directive == "pragma") add({Definition::Kind::pragma, rest}, {});
    if (directive == "define" && !rest.empty())
      add({Definition::Kind::macro, {rest.begin() + 1, rest.end()}, depends}, {rest.front().text});
  }

  void take(const Token& token) {
    auto& tokens = open_.tokens;
    const auto previous = tokens.empty() ? Token() : tokens.back();
    if (depth_ == 0) {
      const bool follows_name = previous.kind == Token::Kind::word && previous != "__attribute__" &&
                                scalar_of(previous.text).empty() && token.kind == Token::Kind::mark;
      if ((follows_name && token != "*" && !is_in_initializer_) ||
          (token == "__attribute__" && is_typedef_))
        names_.push_back(previous.text);
      is_in_initializer_ = token == "=" || (is_in_initializer_ && token != ",");
      if (token == "{" && previous == ")" && !is_in_initializer_ && !is_typedef_) {
        const bool is_kernel = open_.mentions("kernel") || open_.mentions("__kernel");
        open_.kind = is_kernel ? Definition::Kind::kernel : Definition::Kind::function;
      }
    }
    tokens.push_back(token);
    is_typedef_ |= token == "typedef";
    open_.depends_on_device |= conditions_.back().depends_on_device;
    if (token == "(" || token == "[" || token == "{") ++depth_;
    if (depth_ > 0 && (token == ")" || token == "]" || token == "}")) --depth_;
    const bool has_body = open_.kind != Definition::Kind::declaration;
    if (depth_ == 0 && token == (has_body ? "}" : ";")) finish();
  }

  void finish() {
    if (!open_.tokens.empty()) add(std::exchange(open_, {}), std::exchange(names_, {}));
    is_in_initializer_ = is_typedef_ = false;
  }

  void add(Definition definition, const std::vector<std::string_view>& names) {
    for (const auto name : names) outline_.positions_.emplace(name, outline_.definitions_.size());
    definition.names = names;
    outline_.definitions_.push_back(std::move(definition));
  }

  Outline& outline_;
  std::set<std::string_view> macros_;
  std::vector<Condition> conditions_{{}};
  Definition open_;
  std::vector<std::string_view> names_;
  std::size_t depth_ = 0;
  bool is_in_initializer_ = false;
  bool is_typedef_ = false;
};

bool Definition::mentions(std::string_view word) const {
  return std::find(tokens.begin(), tokens.end(), word) != tokens.end();
}

Outline::Outline(std::string source, std::string_view options)
    : source_(std::move(source)), option_macros_(macros_in(options)) {
  Reader reader(*this);
  reader.read(option_macros_);
  reader.read(source_);
}

Definitions Outline::named(std::string_view name) const {
  Definitions found;
  for (auto [entry, end] = positions_.equal_range(name); entry != end; ++entry)
    found.push_back(&definitions_[entry->second]);
  return found;
}

Definitions Outline::used_by(std::string_view kernel) const {
  Definitions all;
  Definitions used = named(kernel);
  for (const auto& definition : definitions_) {
    all.push_back(&definition);
    if (kernel.empty() && definition.kind == Definition::Kind::kernel) used.push_back(&definition);
  }
  if (used.empty()) return all;
  std::set<const Definition*> known(used.begin(), used.end());
  std::set<std::string_view> words;
  for (std::size_t i = 0; i < used.size(); ++i) {
    for (const auto& token : used[i]->tokens) {
      if (token == "##") return all;
      if (token.kind != Token::Kind::word || !words.insert(token.text).second) continue;
      for (const auto* other : named(token.text)) {
        if (known.insert(other).second) used.push_back(other);
      }
    }
  }
  std::erase_if(all, [&](const Definition* one) {
    return one->kind != Definition::Kind::pragma && !known.contains(one);
  });
  return all;
}

}  // namespace clprobe::kernel_source
