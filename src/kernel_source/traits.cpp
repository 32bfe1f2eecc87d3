#include "kernel_source/traits.hpp"

#include <algorithm>
#include <set>

#include "kernel_source/declarations.hpp"
#include "kernel_source/struct_layout.hpp"
#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

constexpr std::string_view single_words = R"(float float? float16 half half? half16 convert_float*
  convert_half* as_float* as_half* v*_half* *_imagef *_imageh atomic_float native_*)";
constexpr std::string_view double_words =
    "double double? double16 convert_double* as_double* atomic_double";
constexpr std::string_view barrier_words = "barrier work_group_* wait_group_events";
constexpr std::string_view group_words = R"(get_local_* get_group_id get_num_groups barrier
  work_group_* get_enqueued_local_size local __local reqd_work_group_size *sub_group*)";
constexpr std::string_view id_words =
    "get_local_id get_global_id get_*_linear_id get_sub_group_*id atom_* atomic_*";

using Names = std::set<std::string_view>;

// Sums, counts and extremes come out the same in any order, unless the kernel looks at the steps.
bool is_statement(const Code& code, std::size_t call) {
  return code[call + 1] == "(" && code[code.partner(call + 1) + 1] == ";" &&
         (code[call - 1] == ";" || code[call - 1] == "{" || code[call - 1] == "}" ||
          code[call - 1] == "else" || (code[call - 1] == ")" && !code.ends_operand(call - 1)));
}

bool is_variable_of_program(const Outline& outline, const Code& code) {
  const auto end = code.find(0, "=({;");
  return (code[end] == "=" || code[end] == ";") && end > 1 &&
         !has_keyword(outline, code, 0, end, "*constant const typedef sampler_t");
}

bool compares_order(const Code& code, std::size_t start, std::size_t end) {
  bool found = false;
  for (auto i = start; i < end; ++i) {
    if (code.marks_at(i).starts_with("!=") || code.marks_at(i).starts_with("||")) return false;
    found = found || code[i] == "<" || code[i] == ">";
  }
  return found;
}

bool loop_ends(const Code& code, std::size_t loop) {
  if (code[loop] == "goto") return false;
  const auto end = code.partner(loop + 1);
  if (code[loop] == "while") {
    // As in "while (size < 4 && steps < 100)".
    return code.find(loop + 2, "&") < end && compares_order(code, loop + 2, end);
  }
  const auto condition = code.find(loop + 2, ";") + 1;
  const auto step = code.find(condition, ";");
  return step + 1 < end && compares_order(code, condition, step);
}

// As in "(size_t)buffer" or "(ulong)&tile[0]".
bool takes_address_as_number(const Code& code, std::size_t cast) {
  if (code[cast - 1] != "(" || code[cast + 1] != ")") return false;
  auto i = cast + 2;
  while (code[i] == "(") ++i;
  if (code[i] == "&") return true;
  if (!code.is_word(i) || code[i + 1] == "[" || code[i + 1] == "->") return false;
  for (std::size_t other = 1; other < cast; ++other) {
    if (code[other].text != code[i].text) continue;
    return code[other - 1] == "*" || code[other + 1] == "[" ||
           is_word_among(code[other - 1], "*restrict");
  }
  return false;
}

// Follows the ids through the assignments of one function, in the order of its text.
class Divergence {
 public:
  Divergence(const Code& code, const Names& giving_ids, const Names& with_barriers)
      : code_(code), varying_(giving_ids), with_barriers_(with_barriers) {}

  // Without `counts_returns`, only a barrier inside a branch or a loop that varies.
  bool is_possible(bool counts_returns) {
    // A second pass sees what a loop carries round.
    walk(counts_returns);
    return walk(counts_returns);
  }

 private:
  bool varies(std::size_t start, std::size_t end) const {
    for (auto i = start; i < end; ++i) {
      if (is_word_among(code_[i], id_words) || varying_.contains(code_[i].text)) return true;
    }
    return false;
  }

  std::size_t end_of_statement(std::size_t start) const {
    const auto end = code_.find(start, "{;");
    return code_[end + 1] == "else" || code_[code_.partner(end) + 1] == "else"
               ? end_of_statement(code_.partner(end) + 2)
               : code_.partner(end);
  }

  bool walk(bool counts_returns) {
    std::size_t varying_until = 0;
    for (std::size_t i = 0; i < code_.size(); ++i) {
      const auto& token = code_[i];
      if (is_word_among(token, "if for while switch") && varies(i, code_.partner(i + 1)))
        varying_until = std::max(varying_until, end_of_statement(code_.partner(i + 1) + 1));
      if (code_.is_word(i) && code_[i + 1] == "=") {
        if (varies(i + 2, code_.find(i + 2, ",;"))) {
          varying_.insert(token.text);
        } else if (i >= varying_until) {
          varying_.erase(token.text);
        }
      }
      if (i >= varying_until) continue;
      if (token == "return" && counts_returns) varying_until = code_.size();
      if (is_word_among(token, barrier_words) || with_barriers_.contains(token.text)) return true;
    }
    return false;
  }

  const Code& code_;
  Names varying_;
  const Names& with_barriers_;
};

// An array that is used as a pointer, or a function that returns a pointer to no named space.
bool points_to_private(const Outline& outline, const Code& code) {
  constexpr std::string_view spaces = "global __global local __local constant __constant";
  const auto body = code.find(0, "{");
  const auto head = code.find(0, "(");
  if (head > 1 && code[head - 2] == "*" && !has_keyword(outline, code, 0, head, spaces))
    return true;
  for (const auto& declaration : declarations_between(code, body + 1, code.size())) {
    for (const auto& array : declaration.declarators) {
      if (array.dimensions == 0 ||
          has_keyword(outline, code, declaration.start, array.name, spaces))
        continue;
      for (auto i = array.end; i < code.size(); ++i) {
        if (code[i].text == code[array.name].text && (code[i + 1] != "[" || code[i - 1] == "&"))
          return true;
      }
    }
  }
  return false;
}

bool updates_shared_memory(const Outline& outline, const Code& code) {
  const auto body = code.find(0, "{");
  if (!has_keyword(outline, code, 0, body, "global __global local __local")) return false;
  for (auto i = body; i < code.size(); ++i) {
    const bool is_element =
        code[i] == "]" || code[i - 1] == "*" || code[i - 1] == "->" || code[i - 2] == "*";
    if (is_element &&
        text::matches_any({"+=*", "-=*", "++*", "--*", "|=*", "^=*"}, code.marks_at(i + 1)))
      return true;
  }
  return false;
}

bool is_padded_struct(const Outline& outline, const Definition& definition) {
  if (!definition.mentions("struct") || definition.names.empty()) return false;
  const auto layout = layout_of(outline, definition.names.back());
  if (!layout) return true;
  std::size_t used = 0;
  for (const auto& scalar : layout->scalars) used += layout_of(outline, scalar.type).value().size;
  return used < layout->size;
}

// Atomics of one kind commute. "" for any other word.
std::string_view kind_of_atomic(const Token& token) {
  if (!is_word_among(token, "atom_* atomic_*")) return "";
  for (const auto* kind : {"_min", "_max", "_and", "_or", "_xor"}) {
    if (text::contains(token.text, kind)) return kind;
  }
  return is_word_among(token, "*_add* *_sub* *_inc *_dec") ? "_add" : "";
}

void note_token(Traits& traits, const Code& code, std::size_t i) {
  const auto& token = code[i];
  const auto is = [&](std::string_view words) { return is_word_among(token, words); };
  traits.reinterprets |= is("as_* union");
  traits.casts_pointers |= token == "*" && code[i + 1] == ")";
  // As in "global int* global*", or a macro for a type.
  traits.keeps_pointers |=
      token == "union" ||
      (token == "*" &&
       (code[i + 1] == "*" || i + 1 == code.size() ||
        is_word_among(code[i + 1], "*global *local *constant *private *generic const volatile")));
  traits.names_its_file |= is("__FILE__ __DATE__ __TIME__");
  traits.has_restrict |= is("restrict __restrict*");
  traits.has_signed_integers |=
      is("int int? int16 long long? long16 char* short* ptrdiff_t") && code[i - 1] != "unsigned";
  traits.uses_groups |= is(group_words);
  traits.has_barriers |= is(barrier_words);
  traits.has_sub_groups |= is("*sub_group*");
  traits.fixes_lanes |=
      is("*sub_group* work_group_scan* work_group_broadcast asm __asm* __builtin_amd*");
  traits.has_fences |= is("*mem_fence atomic_work_item_fence volatile");
  if (is("atom_* atomic_*") && !is("atomic_*int atomic_*long atomic_float atomic_double *_fence")) {
    traits.has_atomics = true;
    traits.exchanges |= is("*xchg *exchange* *store* *load* *flag*") ||
                        (is("*_explicit") && !is_statement(code, i));
    traits.uses_atomic_results |= traits.exchanges || !is_statement(code, i);
  }
  if (token == "goto" || (is("for while") && code[i + 1] == "("))
    traits.loops_end &= loop_ends(code, i);
  traits.reads_machine |=
      is("asm __asm* clock_read* __builtin_amd* __OPENCL_*VERSION__") ||
      (is("size_t *intptr_t ptrdiff_t long ulong") && takes_address_as_number(code, i));
}

}  // namespace

Traits traits_of(const Outline& outline, std::string_view kernel) {
  Traits traits;
  bool has_singles = false;
  bool has_padded_struct = false;
  bool has_three_lanes = false;
  Names kinds_of_atomics{""};
  Names giving_ids;
  Names with_barriers;
  std::vector<Code> functions;
  const auto own = outline.named(kernel);
  for (const auto* definition : outline.used_by(kernel)) {
    if (definition->kind == Definition::Kind::pragma) continue;
    Code code(definition->tokens);
    for (std::size_t i = 0; i < code.size(); ++i) {
      note_token(traits, code, i);
      kinds_of_atomics.insert(kind_of_atomic(code[i]));
      has_three_lanes |=
          code[i].text.ends_with('3') && !scalar_of(code[i].text).empty() &&
          code.has_any(0, code.size(), "as_*char4 as_*short4 as_*int as_*int4 as_*long* union") &&
          scalar_of(code[i].text) != "float";
      // Memory is reached through a pointer to it, or to another name for it.
      if (code[i].text.ends_with('3') && !scalar_of(code[i].text).empty() &&
          (code[i + 1] == "*" || code.size() == 1 || code[0] == "typedef"))
        traits.three_lanes_of = scalar_of(code[i].text);
      const bool is_literal = code[i].is_floating_literal();
      traits.has_floats |= is_literal;
      has_singles |= is_word_among(code[i], single_words) ||
                     (is_literal && code[i].text.find_last_of("fF") == code[i].text.size() - 1);
      traits.has_doubles |= is_word_among(code[i], double_words);
    }
    if (definition->kind == Definition::Kind::declaration) {
      traits.has_program_variable |= is_variable_of_program(outline, code);
      traits.keeps_pointers |= definition->mentions("*") &&
                               (definition->mentions("typedef") || definition->mentions("struct"));
      has_padded_struct |= is_padded_struct(outline, *definition);
    } else if (definition->kind != Definition::Kind::macro) {
      traits.points_to_private |= points_to_private(outline, code);
      traits.updates_in_helper |= std::count(own.begin(), own.end(), definition) == 0 &&
                                  updates_shared_memory(outline, code);
    }
    const auto& names = definition->names;
    if (code.has_any(0, code.size(), id_words)) giving_ids.insert(names.begin(), names.end());
    if (std::count(own.begin(), own.end(), definition) > 0) {
      traits.has_hidden_barriers |= code.has_any(
          0, code.size(),
          "work_group_re* work_group_s* work_group_a* work_group_br* wait_group_events");
    } else if (code.has_any(0, code.size(), barrier_words)) {
      traits.has_hidden_barriers = true;
      with_barriers.insert(names.begin(), names.end());
    }
    if (definition->kind != Definition::Kind::declaration) functions.push_back(std::move(code));
  }
  traits.hides_padding = has_three_lanes || (has_padded_struct && traits.casts_pointers);
  traits.keeps_pointers |= traits.casts_pointers || traits.reads_machine || outline.has_gaps();
  traits.uses_atomic_results |= kinds_of_atomics.size() > 2;
  traits.has_floats |= has_singles || traits.has_doubles;
  traits.has_only_doubles = traits.has_doubles && !has_singles;
  traits.reinterprets = traits.has_floats && (traits.reinterprets || traits.casts_pointers);
  traits.may_wait = !traits.loops_end && (traits.has_atomics || traits.has_fences);
  const auto may_diverge = [&](bool counts_returns) {
    return traits.has_barriers &&
           std::any_of(functions.begin(), functions.end(), [&](const Code& code) {
             return Divergence(code, giving_ids, with_barriers).is_possible(counts_returns);
           });
  };
  traits.may_diverge = may_diverge(true);
  traits.has_uneven_barrier = may_diverge(false);
  return traits;
}

}  // namespace clprobe::kernel_source
