#include "kernel_source/constructs.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

// Longer arguments and loops are judged by their start.
constexpr std::size_t farthest_look = 200;

// A statement that another controls, with all that stands around it.
struct Scope {
  std::size_t start = 0;
  std::size_t end = SIZE_MAX;
  std::size_t branches = 0;
  bool has_switch = false;
  bool has_loop = false;
  bool has_doubling_loop = false;
  bool has_branch_in_loop = false;
  std::string_view counter;  // of the innermost for loop
};

using Names = std::set<std::string_view>;

// These go by name, since a macro may have thousands of definitions, and as many uses.
struct Vocabulary {
  const Outline& outline;
  Names barriers;  // with the functions and macros that hold one, at any depth
  Names structs;
};

Vocabulary vocabulary_of(const Outline& outline, const Definitions& used) {
  Vocabulary known{outline, {"barrier", "work_group_barrier"}};
  std::map<std::string_view, std::set<const Definition*>> users;
  for (const auto* definition : used) {
    if (definition->mentions("typedef") && definition->mentions("struct"))
      known.structs.insert(definition->names.begin(), definition->names.end());
    for (const auto& token : definition->tokens) {
      if (token.kind == Token::Kind::word) users[token.text].insert(definition);
    }
  }
  std::set<const Definition*> holders;
  std::vector pending(known.barriers.begin(), known.barriers.end());
  for (std::size_t i = 0; i < pending.size(); ++i) {
    for (const auto* user : users[pending[i]]) {
      if (!holders.insert(user).second) continue;
      for (const auto name : user->names) {
        if (known.barriers.insert(name).second) pending.push_back(name);
      }
    }
  }
  return known;
}

class Walk {
 public:
  Walk(const Vocabulary& known, const Definition& definition, Constructs& found)
      : known_(known),
        definition_(definition),
        tokens_(definition.tokens),
        partners_(partners_in(tokens_)),
        body_(std::find(tokens_.begin(), tokens_.end(), "{") - tokens_.begin()),
        found_(found) {}

  void run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      while (i > scopes_.back().end) scopes_.pop_back();
      if (tokens_[i].kind == Token::Kind::quoted) note(std::string(tokens_[i].text), i);
      if (tokens_[i].kind != Token::Kind::word) continue;
      follow_declaration(i);
      if (start_of_controlled(i) != i) enter_scope(i);
      see_arithmetic(i);
      see_word(i);
    }
  }

 private:
  std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  bool is_function() const {
    return definition_.kind == Definition::Kind::function ||
           definition_.kind == Definition::Kind::kernel;
  }

  void note(const std::string& construct, std::size_t i, std::set<std::string> types = {}) {
    found_[construct].push_back({std::string(tokens_[i].file), tokens_[i].line, std::move(types)});
  }

  // The position itself, unless an if, a loop or the like starts there.
  std::size_t start_of_controlled(std::size_t i) const {
    if (at(i) == "else" || at(i) == "do") return i + 1;
    const bool has_head = at(i) == "if" || at(i) == "for" || at(i) == "while" || at(i) == "switch";
    return has_head && at(i + 1) == "(" ? partners_[i + 1] + 1 : i;
  }

  std::size_t end_of_statement(std::size_t i) const {
    while (start_of_controlled(i) != i) i = start_of_controlled(i);
    if (at(i) == "{") return partners_[i];
    while (i < tokens_.size() && at(i) != ";") i = std::max(i, partners_[i]) + 1;
    return i;
  }

  void enter_scope(std::size_t i) {
    auto scope = scopes_.back();
    const bool ends_with_outer = scopes_.size() > 1 && scope.start == i;
    scope.start = start_of_controlled(i);
    if (!ends_with_outer) scope.end = end_of_statement(scope.start);
    if (at(i) == "for" || at(i) == "while" || at(i) == "do") {
      // The "while" that ends a do loop starts none.
      if (scope.has_loop && at(scope.start) != ";") note("nested-loop", i);
      scope.has_loop = true;
      if (at(i) == "for") scope.counter = at(i + 3) == "=" ? at(i + 2) : at(i + 3);
      const auto last = std::min(at(i) == "for" ? scope.start : scope.end, i + farthest_look);
      for (auto j = i; j < last; ++j) {
        scope.has_doubling_loop |= at(j) == "<<=" || (at(j) == "*=" && at(j + 1) == "2") ||
                                   (at(j) == at(j + 3) && at(j + 1) == "+" && at(j + 2) == "=");
      }
      const bool is_always = at(i + 2) == "1" || at(i + 2) == "true";
      if ((is_always && at(i + 3) == ")") || (at(i + 2) == ";" && at(i + 3) == ";"))
        note("endless-loop", i);
    } else {
      ++scope.branches;
      scope.has_switch |= at(i) == "switch";
      scope.has_branch_in_loop |= scope.has_loop;
    }
    scopes_.push_back(scope);
  }

  bool is_struct(std::size_t i) const {
    return at(i - 1) == "struct" || at(i - 1) == "union" || known_.structs.contains(at(i));
  }

  void see_parameter(std::size_t i) {
    const bool is_kernel = definition_.kind == Definition::Kind::kernel;
    if (is_kernel && (at(i) == "constant" || at(i) == "__constant")) note("constant-argument", i);
    if (at(i + 2) != "," && at(i + 2) != ")") return;
    if (is_function() && is_struct(i)) note(is_kernel ? "struct-argument" : "struct-parameter", i);
    if (definition_.kind != Definition::Kind::function && at(i) == "sampler_t")
      note("sampler-argument", i);
    if (is_kernel && text::has({"char", "uchar", "short", "ushort"}, at(i)))
      note("narrow-argument", i);
  }

  void see_arithmetic(std::size_t i) {
    const auto& scope = scopes_.back();
    if (at(i - 1) == "(" && at(i + 1) == ")" && scalar_of(at(i)) == at(i) && at(i - 2) != "sizeof")
      note("cast-to-" + std::string(at(i)), i);
    if (at(i + 1) == "-" && (at(i + 3) == "<" || at(i + 3) == ">") && at(i + 4) != at(i + 3))
      note("compared-difference", i);
    if (!scope.has_loop) return;
    if (at(i) == scope.counter && at(i - 2) == "+" && at(i - 1) == "=" && at(i + 1) == ";")
      note("sum-of-counter", i);
    const auto type = types_.find(at(i));
    const bool is_changed =
        at(i + 1) == "=" || at(i + 1) == "*=" ||
        (at(i + 2) == "=" && text::has({"+", "-", "/", "^", "|", "&"}, at(i + 1)));
    if (is_changed && type != types_.end() && scalar_of(type->second) != type->second &&
        type->second != at(i - 1))
      note("vector-changed-in-loop", i);
  }

  void follow_declaration(std::size_t i) {
    if (definition_.kind != Definition::Kind::declaration && i < body_) see_parameter(i);
    if (scalar_of(at(i)).empty() && !is_struct(i)) return;
    const auto name = at(i + 1) == "*" ? i + 2 : i + 1;
    if (!is_struct(i)) types_[at(name)] = at(i);
    if (at(name + 1) != "[" || at(i - 1).ends_with("local")) return;
    const bool is_constant = at(i - 1).ends_with("constant") || at(i - 2).ends_with("constant");
    if (!is_constant && !is_function()) return;
    note(is_constant ? "constant-array" : "private-array", i);
    const bool has_hundreds =
        at(name + 2).size() > 2 && tokens_[name + 2].kind == Token::Kind::number;
    if (!is_constant && has_hundreds) note("large-private-array", i);
  }

  std::set<std::string> types_of_arguments(std::size_t open) const {
    std::set<std::string> types;
    for (auto i = open + 1; i < std::min(partners_[open], open + farthest_look); ++i) {
      if (at(i) == "[") i = partners_[i];
      if (tokens_[i].is_floating_literal()) types.emplace("float");
      if (tokens_[i].kind != Token::Kind::word || at(i - 1) == "." || at(i + 1) == "(") continue;
      const auto known = types_.find(at(i));
      const auto type = known != types_.end() ? known->second : at(i);
      if (scalar_of(type).empty()) {
        if (definition_.kind == Definition::Kind::macro) return {};
        continue;
      }
      const auto after = at(i + 1) == "[" ? partners_[i + 1] + 1 : i + 1;
      const auto lanes = at(after) == "." ? at(after + 1) : "";
      types.emplace(lanes.size() == (lanes.starts_with('s') ? 2 : 1) ? scalar_of(type) : type);
    }
    return types;
  }

  bool has_three_lanes(std::size_t i) const {
    if (at(i - 1) == ".") return at(i).size() == (at(i).starts_with('s') ? 4 : 3) && at(i) != "odd";
    const auto known = types_.find(at(i));
    return known != types_.end() && known->second.ends_with('3');
  }

  void see_barrier(std::size_t i) {
    const auto& scope = scopes_.back();
    for (const auto& [shape, applies] : {std::pair{"barrier-in-branch", scope.branches > 0},
                                         {"barrier-in-nested-branch", scope.branches > 1},
                                         {"barrier-in-switch", scope.has_switch},
                                         {"barrier-in-loop", scope.has_loop},
                                         {"barrier-in-doubling-loop", scope.has_doubling_loop},
                                         {"barrier-in-branch-in-loop", scope.has_branch_in_loop}}) {
      if (applies) note(shape, i);
    }
  }

  void see_word(std::size_t i) {
    const std::string word(at(i));
    if (known_.barriers.contains(word)) see_barrier(i);
    if (known_.outline.defines(word)) return;
    if ((word == "hi" || word == "odd") && at(i - 1) == "." && has_three_lanes(i - 2))
      note("half-of-three", i);
    const bool is_call = at(i + 1) == "(";
    is_call ? note(word + "(", i, types_of_arguments(i + 1)) : note(word, i);
    // One that is handed to a macro may be asked for any dimension.
    if (word.starts_with("get_") && (!is_call || types_.contains(at(i + 2))) &&
        text::matches_any({"get_global_*", "get_local_*", "get_group_id", "get_num_groups"}, word))
      note(scopes_.back().has_loop ? "dimension-in-loop" : "variable-dimension", i);
  }

  const Vocabulary& known_;
  const Definition& definition_;
  const Tokens& tokens_;
  std::vector<std::size_t> partners_;
  std::size_t body_;
  Constructs& found_;
  std::vector<Scope> scopes_{{}};
  std::map<std::string_view, std::string_view> types_;  // of variables
};

}  // namespace

Constructs constructs_in(const Outline& outline, std::string_view kernel) {
  const auto used = outline.used_by(kernel);
  const auto known = vocabulary_of(outline, used);
  Constructs found;
  for (const auto* definition : used) Walk(known, *definition, found).run();
  return found;
}

}  // namespace clprobe::kernel_source
