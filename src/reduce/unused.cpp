#include "reduce/unused.hpp"

#include <algorithm>

namespace clprobe::reduce {
namespace {

// One pass, which marks tokens and then removes them.
class Sweep {
 public:
  Sweep(Candidate& candidate, const Parts& spared)
      : candidate_(candidate), shape_(candidate.tokens), spared_(spared), is_gone_(code_.size()) {}

  void mark_definitions() {
    std::multimap<std::string_view, const Item*> by_name;
    std::vector<const Item*> reached;
    for (const auto& item : shape_.items) {
      const auto names = shape_.names_of(item);
      for (const auto name : names) by_name.emplace(name, &item);
      const bool is_root = candidate_.launch
                               ? std::count(names.begin(), names.end(), candidate_.kernel()) > 0
                               : shape_.is_kernel(item);
      if (is_root || (names.empty() && item.size() > 0 && code_[item.start] != ";") ||
          is_spared(item.start))
        reached.push_back(&item);
    }
    std::set<const Item*> known(reached.begin(), reached.end());
    const auto reach = [&](std::string_view name) {
      for (auto [entry, end] = by_name.equal_range(name); entry != end; ++entry) {
        if (known.insert(entry->second).second) reached.push_back(entry->second);
      }
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (auto i = reached[next]->start; i < reached[next]->end; ++i) {
        if (code_.is_word(i)) reach(code_[i].text);
        if (!is_directive(code_[i])) continue;
        for (const auto& inner : kernel_source::tokens_of(code_[i].text)) reach(inner.text);
      }
    }
    for (const auto& item : shape_.items) {
      if (!known.contains(&item) && takes(item.start)) mark(item);
    }
  }

  void mark_within_functions() {
    shape_.for_each_statement([&](const Statement& statement) {
      for (const auto& part : statement.parts) {
        if (part.kind == Statement::Kind::simple)
          simple_[part.start] = {part, statement.kind != Statement::Kind::block};
      }
    });
    // From the last, so that a chain of them goes in one pass.
    const auto variables = shape_.variables();
    std::map<std::size_t, std::vector<Span>> declarations;
    for (auto one = variables.rbegin(); one != variables.rend(); ++one) {
      if (one->statement.size() == 0 || is_gone_[one->declarator.name]) continue;
      auto& list = declarations[one->statement.start];
      list.insert(list.begin(), {one->declarator.start, one->declarator.end});
      if (mark_stores(*one)) mark(list.front());
    }
    for (const auto& [start, list] : declarations) {
      // The head of a for loop keeps its semicolon.
      if (!mark_commas(list)) mark({start, list.back().end + (simple_.contains(start) ? 1 : 0)});
    }
    for (const auto& item : shape_.items) {
      if (!item.function || is_gone_[item.start]) continue;
      for (const auto& part : item.body.parts) mark_if_empty(part, false);
      mark_parameters(item);
    }
  }

  // Returns what it has removed.
  Parts finish() {
    auto& tokens = candidate_.tokens;
    tokens.clear();
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (!is_gone_[i]) tokens.push_back(code_[i]);
      if (const auto found = stand_ins_.find(i); found != stand_ins_.end())
        tokens.push_back(copy_of({Token::Kind::mark, found->second}));
    }
    return std::move(removed_);
  }

 private:
  bool is_spared(std::size_t i) const { return spared_.contains(code_[i].text.data()); }
  bool takes(std::size_t i) {
    if (!is_spared(i)) removed_.insert(code_[i].text.data());
    return !is_spared(i);
  }

  void mark(Span span) {
    for (auto i = span.start; i < span.end; ++i) is_gone_[i] = true;
    stand_ins_.erase(stand_ins_.lower_bound(span.start), stand_ins_.lower_bound(span.end));
  }

  void mark_statement(Span span, bool must_leave_one) {
    if (is_gone_[span.start]) return;
    mark(span);
    if (must_leave_one) stand_ins_[span.start] = ";";
  }

  // False if none of the list is left.
  bool mark_commas(const std::vector<Span>& list) {
    bool has_any = false;
    for (const auto& piece : list) {
      const bool stays = !is_gone_[piece.start];
      if (piece.start != list.front().start && !(stays && has_any))
        is_gone_[piece.start - 1] = true;
      has_any = has_any || stays;
    }
    return has_any;
  }

  // If it is only ever stored to, it marks those statements.
  bool mark_stores(const Variable& variable) {
    std::vector<std::pair<Span, bool>> stores;
    for (const auto use : shape_.uses_of(variable)) {
      if (is_gone_[use] || (!stores.empty() && use < stores.back().first.end)) continue;
      auto next = use + 1;
      while (!variable.declarator.is_pointer && (code_[next] == "[" || code_[next] == "."))
        next = code_[next] == "." ? next + 2 : code_.partner(next) + 1;
      const auto statement = simple_.find(use);
      if (statement == simple_.end() ||
          !(is_assignment(code_[next]) || code_[next] == "++" || code_[next] == "--"))
        return false;
      stores.push_back(statement->second);
    }
    if (!takes(variable.declarator.name)) return false;
    for (const auto& [span, is_body] : stores) mark_statement(span, is_body);
    return true;
  }

  // Returns whether it does nothing.
  bool mark_if_empty(const Statement& statement, bool is_body) {
    using enum Statement::Kind;
    if (is_gone_[statement.start]) return true;
    if (statement.parts.empty() && statement.kind != block && code_[statement.start] != ";")
      return false;
    bool is_empty = true;
    for (const auto& part : statement.parts)
      is_empty = mark_if_empty(part, statement.kind != block) && is_empty;
    if (!is_empty || is_body) return is_empty && !is_spared(statement.start);
    if (!takes(statement.start)) return false;
    mark(statement);
    return true;
  }

  void mark_parameters(const Item& item) {
    const auto& function = item.function.value();
    const auto name = code_[function.name].text;
    const auto parameters = parameters_of(code_, function);
    const bool is_launched = name == candidate_.kernel();
    if (is_launched && parameters.size() != candidate_.origins.size()) return;
    std::vector<std::vector<Span>> lists;
    for (const auto place : shape_.places_of(name)) {
      if (is_gone_[place]) continue;
      lists.push_back(pieces_in(code_, place + 1));
      if (code_[place + 1] != "(" || lists.back().size() != parameters.size()) return;
    }
    for (auto i = parameters.size(); i-- > 0;) {
      const auto uses = shape_.uses_of({parameters[i], {}, {}, item.end});
      if (parameters[i].name == 0 || (is_launched && !candidate_.can_drop_argument(i)) ||
          !std::all_of(uses.begin(), uses.end(), [&](std::size_t use) { return is_gone_[use]; }) ||
          !takes(parameters[i].name))
        continue;
      for (const auto& list : lists) mark(list[i]);
      if (is_launched) candidate_.drop_argument(i);
    }
    for (const auto& list : lists) mark_commas(list);
  }

  Candidate& candidate_;
  Shape shape_;
  const Code& code_ = shape_.code;
  const Parts& spared_;
  std::vector<bool> is_gone_;
  std::map<std::size_t, std::string_view> stand_ins_;
  // Simple statements by their start, and whether each is all that a branch or a loop does.
  std::map<std::size_t, std::pair<Span, bool>> simple_;
  Parts removed_;
};

}  // namespace

Parts remove_unused(Candidate& candidate, const Parts& spared) {
  Parts all;
  while (true) {
    Sweep sweep(candidate, spared);
    sweep.mark_definitions();
    sweep.mark_within_functions();
    auto removed = sweep.finish();
    if (removed.empty()) return all;
    all.merge(removed);
  }
}

void remove_unused_definitions(Candidate& candidate) {
  const Parts none;
  Sweep sweep(candidate, none);
  sweep.mark_definitions();
  sweep.finish();
}

}  // namespace clprobe::reduce
