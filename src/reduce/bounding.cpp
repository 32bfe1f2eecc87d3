#include "reduce/bounding.hpp"

#include <algorithm>
#include <set>

#include "opencl/variables.hpp"
#include "probe/launch.hpp"
#include "reduce_helpers.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

// The last argument is also the spare global memory. A word for each of the first items follows.
constexpr std::size_t spare_words = 128;
constexpr std::size_t counted_items = 1024;

bool is_loop_word(const Token& token) {
  return token == "for" || token == "while" || token == "goto";
}

bool hides_loop(const Token& token) {
  if (!token.text.starts_with("#define")) return false;
  const auto inner = kernel_source::tokens_of(token.text);
  return std::any_of(inner.begin(), inner.end(), is_loop_word);
}

bool hides_access(const Token& token) {
  return token.text.starts_with("#define") || token.text.starts_with("#include") ||
         is_word_among(token, "async_* write_image* v*a_half* *_block_* asm __asm* __builtin_*");
}

class Bounding {
 public:
  Bounding(const Candidate& candidate, const Bounds& bounds)
      : candidate_(candidate), bounds_(bounds), shape_(candidate.tokens) {}

  std::optional<Tokens> run() {
    if (bounds_.checks_accesses) {
      shape_.for_each_statement([&](const Statement& statement) {
        for (const auto& one : shape_.expressions_of(statement)) check(one, true);
      });
      if (!is_understood_) return std::nullopt;
      note_memory();
    }
    for (const auto& item : shape_.items) {
      if (!item.function) continue;
      pass_on_arguments(code_[item.function->name].text);
      bound_loops(item);
      if (bounds_.counts_barriers) count_barriers(item);
    }
    auto tokens = new_tokens(bounds_.checks_accesses
                                 ? text::format("#define CLPROBE_PIECES {}\n{}", pieces_ + 1,
                                                reduce_helpers::access_bounds.content)
                                 : "");
    if (bounds_.counts_barriers) {
      // No loop over the dimensions, which PoCL 7.1 compiles wrongly.
      const auto counter = new_tokens(
          text::format("void clprobe_count(__global uint* control, uint place) {{"
                       "size_t item = get_group_id(0) * get_num_groups(1) + get_group_id(1);"
                       "item = item * get_num_groups(2) + get_group_id(2);"
                       "item = item * get_local_size(0) + get_local_id(0);"
                       "item = item * get_local_size(1) + get_local_id(1);"
                       "item = item * get_local_size(2) + get_local_id(2);"
                       "if (item < {}) control[{} + item] += place; }}",
                       counted_items, spare_words));
      tokens.insert(tokens.end(), counter.begin(), counter.end());
    }
    for (std::size_t i = 0; i < code_.size(); ++i) {
      const auto added = new_tokens(after_[i - 1] + before_[i]);
      tokens.insert(tokens.end(), added.begin(), added.end());
      if (!dropped_.contains(i)) tokens.push_back(code_[i]);
    }
    return tokens;
  }

 private:
  // What is put later goes further outside.
  void wrap(Span span, const std::string& opening, const std::string& closing) {
    before_[span.start].insert(0, opening);
    after_[span.end - 1] += closing;
  }

  void pass_on_arguments(std::string_view function) {
    const bool passes_memory = bounds_.checks_accesses && function != candidate_.kernel();
    for (const auto place : shape_.places_of(function)) {
      if (code_[place + 1] != "(") continue;
      const auto closing = code_.partner(place + 1);
      const bool is_call = std::any_of(shape_.items.begin(), shape_.items.end(), [&](auto& one) {
        return place > one.body.start && place < one.body.end;
      });
      const bool is_void = closing == place + 3 && code_[place + 2] == "void";
      if (is_void) dropped_.insert(place + 2);
      before_[closing] =
          text::format("{}{}clprobe_broken", is_void || closing == place + 2 ? "" : ", ",
                       is_call ? "" : "__global uint* ");
      if (passes_memory)
        before_[closing] += is_call ? ", clprobe_memory" : ", clprobe_Memory* clprobe_memory";
    }
  }

  // Each loop has a counter of its own, so all work-items leave one with a barrier together.
  void bound_loops(const Item& item) {
    for (auto i = item.body.start; i < item.end; ++i) {
      if (!is_loop_word(code_[i])) continue;
      after_[item.body.start] += text::format("uint clprobe_trips{} = 0;", i);
      const auto goes_on = text::format("(++clprobe_trips{} <= {}u || (clprobe_broken[0] = 1, 0))",
                                        i, bounds_.trips);
      if (code_[i] == "goto") {
        wrap({i, i + 3}, "{ if " + goes_on, "}");
        continue;
      }
      const auto start = code_[i] == "for" ? code_.find(i + 2, ";") + 1 : i + 2;
      const auto end = code_.find(start, ";");
      start == end ? void(before_[start] = goes_on) : wrap({start, end}, "(", ") && " + goes_on);
    }
  }

  void count_barriers(const Item& item) {
    for (auto i = item.body.start; i < item.end; ++i) {
      if (!is_word_among(code_[i], "barrier work_group_barrier") || code_[i + 1] != "(") continue;
      dropped_.insert(i);
      wrap({i, code_.partner(i + 1) + 1},
           text::format("(clprobe_count(clprobe_broken, {}u), (void)", i * i), ")");
    }
  }

  void check_pointer(Span pointer) { wrap(pointer, "CLPROBE_CHECKED((", ") + 0, 1)"); }

  // As in vstore4(value, offset, pointer), which becomes vstore4(value, 0, pointer + 4 * offset).
  void check_vector_access(const Expression& call) {
    const auto& offset = call.operands[call.operands.size() - 2];
    const auto lanes = text::numbers_in(code_[call.start].text);
    const auto count = lanes.empty() ? 1 : lanes.front();
    wrap(offset, "0, CLPROBE_CHECKED((", text::format(") * {} + (", count));
    dropped_.insert(offset.end);
    after_[call.operands.back().end - 1] += text::format("), {})", count);
  }

  // An address is no access, and neither is a row of an array.
  void check(const Expression& expression, bool is_accessed) {
    using enum Expression::Kind;
    const auto& operands = expression.operands;
    const auto& mark = code_[expression.mark];
    const auto kind = expression.kind;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      check(operands[i], kind == brackets
                             ? is_accessed
                             : !(kind == prefix && mark == "&") &&
                                   !(kind == subscript && i == 0 && operands[0].kind == subscript));
    }
    if (kind == leaf && expression.size() > 1 && code_[expression.start] != "sizeof")
      is_understood_ = false;
    if (kind == subscript && is_accessed) wrap(expression, "(*CLPROBE_CHECKED(&(", "), 1))");
    if ((kind == prefix && mark == "*") || (kind == member && mark == "->"))
      check_pointer(operands[0]);
    if (kind != call || operands.empty() ||
        shape_.function_named(code_[expression.start].text) != nullptr)
      return;
    const auto& name = code_[expression.start];
    if (is_word_among(name, "atom_* atomic_*") && name != "atomic_work_item_fence")
      check_pointer(operands.front());
    if (is_word_among(name, "sincos fract frexp modf remquo lgamma_r"))
      check_pointer(operands.back());
    if (is_word_among(name, "vload* vstore*") && operands.size() > 1)
      check_vector_access(expression);
  }

  std::string note(std::string_view name, const std::string& size = "") {
    return size.empty() ? text::format("CLPROBE_NOTE({0}, &{1}, sizeof({1}));", pieces_++, name)
                        : text::format("CLPROBE_NOTE({}, {}, {});", pieces_++, name, size);
  }

  void note_arguments(const Item& kernel) {
    auto& start = after_[kernel.body.start];
    start +=
        "__local clprobe_Widest clprobe_spare[CLPROBE_SPARE];"
        "clprobe_Memory clprobe_own = {{(ulong16)(0)}, clprobe_broken, clprobe_spare};"
        "clprobe_Memory* clprobe_memory = &clprobe_own;";
    const auto parameters = parameters_of(code_, kernel.function.value());
    const auto& arguments = candidate_.launch.value().arguments;
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
      const bool is_alias = arguments[i].kind == launch::TestArgument::Kind::alias;
      if (parameters[i].is_pointer) {
        start += note(code_[parameters[i].name].text,
                      std::to_string(arguments.at(is_alias ? arguments[i].same_as : i).size()));
      }
    }
    for (const auto& item : shape_.items) {
      const auto declaration =
          item.start < kernel.start ? declaration_at(code_, item.start) : std::nullopt;
      if (!declaration || code_.has_any(item.start, item.end, "sampler_t")) continue;
      for (const auto& one : declaration->declarators) start += note(code_[one.name].text);
    }
  }

  void note_memory() {
    if (const auto* kernel = shape_.function_named(candidate_.kernel())) note_arguments(*kernel);
    for (const auto& variable : shape_.variables()) {
      const auto& [declarator, type, statement, scope_end] = variable;
      const auto name = code_[declarator.name].text;
      const bool is_parameter = statement.size() == 0;
      if (!is_parameter && code_[statement.start - 1] == "(") continue;
      auto& place = after_[is_parameter ? code_.partner(scope_end - 1) : statement.end - 1];
      const auto uses = shape_.uses_of(variable);
      const bool is_memory =
          std::any_of(uses.begin(), uses.end(), [&, &own = declarator](std::size_t use) {
            return (code_[use - 1] == "&" && !(own.is_pointer && code_[use + 1] == "[")) ||
                   (!own.is_pointer && code_[use + 1] == "." && code_[use + 3] == "[");
          });
      if (is_memory || (declarator.dimensions > 0 && !is_parameter)) place += note(name);
      const bool is_private =
          declarator.is_pointer || !code_.has_any(type.start, type.end, "local __local event_t");
      if (!is_parameter && !declarator.is_initialised && is_private)
        place += text::format("clprobe_spoil((__private void*)&{0}, sizeof({0}));", name);
    }
  }

  const Candidate& candidate_;
  Bounds bounds_;
  Shape shape_;
  const Code& code_ = shape_.code;
  std::map<std::size_t, std::string> before_;  // what to put there, by token
  std::map<std::size_t, std::string> after_;
  std::set<std::size_t> dropped_;
  bool is_understood_ = true;
  std::size_t pieces_ = 0;  // of memory
};

}  // namespace

bool has_loops(const Candidate& candidate) {
  return std::any_of(candidate.tokens.begin(), candidate.tokens.end(),
                     [](const Token& token) { return is_loop_word(token) || hides_loop(token); });
}

std::optional<Candidate> bounded(Candidate candidate, const Bounds& bounds) {
  const auto& tokens = candidate.tokens;
  if (std::any_of(tokens.begin(), tokens.end(), bounds.checks_accesses ? hides_access : hides_loop))
    return std::nullopt;
  auto changed = Bounding(candidate, bounds).run();
  if (!changed) return std::nullopt;
  candidate.tokens = std::move(*changed);
  const auto words = spare_words + (bounds.counts_barriers ? counted_items : 0);
  auto& arguments = candidate.launch.value().arguments;
  arguments.push_back({arguments.size(), launch::TestArgument::Kind::buffer,
                       launch::Data{{element_type<cl_uint>()}, words, {}, {0}}});
  return candidate;
}

bool has_broken_bounds(std::string_view control) {
  return control.substr(0, spare_words * sizeof(cl_uint)).find_first_not_of('\0') != control.npos;
}

bool have_parted(std::string_view control, const launch::Launch& launch) {
  const auto count_of = [&](std::size_t item) {
    return element_bits(control, element_type<cl_uint>(), spare_words + item);
  };
  const auto size = Extent(launch.local).items();
  for (std::size_t item = 0; item < counted_items; ++item) {
    if (count_of(item) != count_of(item - item % size)) return true;
  }
  return false;
}

}  // namespace clprobe::reduce
