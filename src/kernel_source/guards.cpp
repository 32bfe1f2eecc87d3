#include "kernel_source/guards.hpp"

#include <algorithm>
#include <set>

#include "kernel_helpers.hpp"
#include "kernel_source/access_checks.hpp"
#include "kernel_source/struct_layout.hpp"
#include "text/format.hpp"

namespace clprobe::kernel_source {
namespace {

constexpr std::string_view local_words = "local __local";
constexpr std::string_view global_words = "global __global";
constexpr std::string_view unfillable_words =
    "local __local constant __constant global __global const static extern register event_t "
    "sampler_t image*_t queue_t clk_event_t ndrange_t reserve_id_t";
// An index that stays within a band is left as it is, so that the band shows what it does.
constexpr std::size_t buffer_slack = 4096;

Region array_region(const Code& code, const Declarator& array) {
  const auto name = code[array.name].text;
  // If a pointer hides the array, it does not lie at its own address, and so is not checked.
  return {text::format("(size_t)&{}", name), text::format("sizeof({})", name), array.dimensions, 0,
          array.name};
}

// Without the qualifiers of the pointer itself.
std::string type_of_pointer(const Code& code, std::size_t start, const Declarator& pointer) {
  auto end = pointer.name;
  while (end > start && code[end - 1] != "*") --end;
  return code.text(start, end);
}

struct Program {
  const Outline& outline;
  const Guards& guards;
  Code code;
  Rewriter rewriter;
  Regions arrays;
  std::set<std::string_view> inlined;

  bool has_in_type(const Declaration& declaration, std::string_view words) const {
    return has_keyword(outline, code, declaration.start, declaration.declarators.front().start,
                       words);
  }

  // Without its optimiser, PoCL 7.1 gets ids and sizes wrong in a function that it has not inlined.
  void inline_if_it_asks_for_ids(const Function& function) {
    const auto end = code.partner(function.body);
    bool asks = has_keyword(outline, code, function.body, end, "get_*");
    for (auto i = function.body; i < end && !asks; ++i) asks = inlined.contains(code[i].text);
    if (!asks || has_keyword(outline, code, function.start, function.body, "*noinline*")) return;
    inlined.insert(code[function.name].text);
    rewriter.insert_before(code[function.name], "__attribute__((always_inline)) ");
  }

  // For a function whose end can be reached, as far as its last statement shows.
  void fill_missing_result(const Function& function) {
    const auto end = code.partner(function.body);
    auto last = end - 1;
    while (last > function.body + 1 && code[last - 1] != ";" && code[last - 1] != "}")
      last = std::min(last - 1, code.partner(last - 1));
    const auto type = function.name - 1;
    if (code[last] == "return" || function.name == function.start || !code.is_word(type) ||
        code[type - 1] == "struct" || !layout_of(outline, code[type].text))
      return;
    rewriter.insert_before(
        code[end],
        text::format("{} clprobe_result; clprobe_fill_private((__private uchar*)&clprobe_result, "
                     "sizeof(clprobe_result), {}); return clprobe_result; ",
                     code[type].text, guards.private_fill));
  }

  void fill_private_variables(const Function& function) {
    const auto end = code.partner(function.body);
    for (auto i = function.body; i < end; ++i) {
      if (code[i] == "for" && code.is_word(i + 2) && code.is_word(i + 3) && code[i + 4] == ";" &&
          !scalar_of(code[i + 2].text).empty())
        rewriter.insert_after(code[i + 3], text::format(" = {}", guards.private_fill));
    }
    for (const auto& declaration : declarations_between(code, function.body + 1, end)) {
      if (has_in_type(declaration, unfillable_words)) continue;
      for (const auto& variable : declaration.declarators) {
        if (variable.is_pointer || variable.is_initialised) continue;
        // A later declarator may set it, as in "float c, s = sincos(x, &c);".
        const auto name = code[variable.name].text;
        const auto last = declaration.declarators.back().end;
        bool is_used_at_once = false;
        for (auto i = variable.end; i < last; ++i) is_used_at_once |= code[i] == name;
        if (is_used_at_once) continue;
        rewriter.insert_after(
            code[last],
            text::format(" clprobe_fill_private((__private uchar*)&{0}, sizeof({0}), {1});", name,
                         guards.private_fill));
      }
    }
  }
};

class KernelGuard {
 public:
  KernelGuard(Program& program, const Function& function)
      : program_(program),
        code_(program.code),
        rewriter_(program.rewriter),
        function_(function),
        end_(code_.partner(function.body)),
        regions_(program.arrays),
        checks_{program.outline, code_, rewriter_, regions_, kernel_, program.guards.logs} {}

  GuardedKernel run() {
    guard_parameters();
    guard_declarations();
    for (auto i = function_.body; i < end_; ++i) {
      if (code_[i] == "return" && code_[i + 1] == ";")
        rewriter_.replace(code_[i], "goto clprobe_exit");
      if (names_declared_.contains(i)) continue;
      if (program_.guards.checks == Guards::Checks::indices) {
        checks_.log_update(i);
        if (!checks_.check_index(i) && may_reach_shared_memory(code_[i].text, 0))
          kernel_.logs_every_access = false;
      } else {
        kernel_.logs_every_access = false;
      }
      if (program_.guards.checks == Guards::Checks::pointers) checks_.check_pointer(i);
      if (program_.guards.logs && code_[i + 1] == "(" &&
          is_word_among(code_[i], "barrier work_group_barrier"))
        rewriter_.wrap(code_[i], code_[code_.partner(i + 1)], "(", ", ++clprobe_barriers)");
    }
    if (program_.guards.checks == Guards::Checks::pointers)
      prologue_ += " const size_t clprobe_buffers[] = {" + buffers_ + "0};";
    if (program_.guards.logs) {
      prologue_ += text::format(
          " uint clprobe_barriers = 0, clprobe_entries = 0; __global uint* clprobe_log = "
          "clprobe_open_log(clprobe_control + {}, {}, {});",
          kernel_.word_of_log(0), GuardedKernel::logged_items, GuardedKernel::log_words);
      epilogue_ += " if (clprobe_log) clprobe_log[1] = clprobe_barriers + 1;";
    }
    rewriter_.insert_after(code_[function_.body], prologue_);
    if (!undefinitions_.empty()) undefinitions_ += text::format("#line {}\n", code_[end_].line);
    rewriter_.insert_before(code_[end_], " clprobe_exit:;" + epilogue_ + undefinitions_);
    return std::move(kernel_);
  }

 private:
  bool may_reach_shared_memory(std::string_view word, std::size_t depth) const {
    if (const auto region = regions_.find(word); region != regions_.end())
      return region->second.is_shared;
    constexpr std::size_t deepest_macro = 3;
    const auto meanings = program_.outline.named(word);
    if (meanings.empty() || meanings.front()->kind != Definition::Kind::macro)
      return word == "local" || word == "__local";
    const auto& tokens = meanings.front()->tokens;
    return depth == deepest_macro ||
           std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) {
             return token == "##" || may_reach_shared_memory(token.text, depth + 1);
           });
  }

  bool is_only_subscripted(std::string_view name) const {
    for (auto i = function_.body; i < end_; ++i) {
      if (code_[i] == name && code_[i + 1] != "[") return false;
    }
    return std::none_of(used_.begin(), used_.end(), [&](const Definition* one) {
      return one->kind == Definition::Kind::macro && (one->mentions(name) || one->mentions("##"));
    });
  }

  // Returns the statement that fills it.
  std::string add_bands(std::string_view name, const Region& region, const std::string& memory) {
    kernel_.has_local_memory = true;
    const auto site = checks_.add_site({.name = std::string(name),
                                        .use = Site::Use::write,
                                        .is_local = true,
                                        .argument = region.argument});
    epilogue_ += text::format(" clprobe_check_bands({}, {}, clprobe_control, {});", memory,
                              region.size, site);
    return text::format(" clprobe_fill_local({}, {}, {}, {}, clprobe_control);", memory,
                        region.size, local_band_before, local_band_after);
  }

  void guard_parameters() {
    const auto parameters = parameters_of(code_, function_);
    kernel_.parameters = parameters.size();
    const auto& closing = code_[code_.partner(function_.name + 1)];
    if (code_[function_.name + 2] == "void" && parameters.empty())
      rewriter_.replace(code_[function_.name + 2], "");
    rewriter_.insert_before(
        closing, text::format("{}__global uint* clprobe_control", parameters.empty() ? "" : ", "));
    for (std::size_t i = 0; i < parameters.size(); ++i) guard_parameter(parameters[i], i);
    if (kernel_.has_local_memory) prologue_ += " barrier(CLK_LOCAL_MEM_FENCE);";
  }

  void guard_parameter(const Declarator& parameter, std::size_t index) {
    if (parameter.name == 0 || !parameter.is_pointer || parameter.dimensions > 0) return;
    const auto name = code_[parameter.name].text;
    // A macro may follow the name, and stand for more parameters or for none.
    const auto meanings = program_.outline.named(name);
    if (!meanings.empty() && meanings.front()->kind == Definition::Kind::macro) return;
    const bool is_local =
        has_keyword(program_.outline, code_, parameter.start, parameter.name, local_words);
    const auto& region = regions_[name] = {text::format("clprobe_start_{}", index),
                                           text::format("clprobe_size_{}", index),
                                           1,
                                           is_local ? local_band_before : buffer_slack,
                                           parameter.name,
                                           true,
                                           is_local,
                                           index};
    prologue_ += text::format(" const uint {} = clprobe_control[{}];", region.size,
                              GuardedKernel::first_size_word + index);
    if (is_local) {
      rewriter_.replace(code_[parameter.name], text::format("clprobe_given_{}", index));
      const auto memory =
          text::format("((__local uchar*)clprobe_given_{} + {})", index, local_band_before);
      prologue_ += text::format(" {} = (__local void*){};",
                                code_.text(parameter.start, parameter.name + 1), memory) +
                   add_bands(name, region, memory);
    }
    prologue_ += text::format(" const size_t {} = (size_t){};", region.start, name);
    ++(is_local ? kernel_.local_arguments : kernel_.buffers);
    if (is_local) return;
    if (is_only_subscripted(name)) kernel_.steady_pointers.insert(index);
    buffers_ += text::format("{}, {}, ", region.start, region.size);
    if (has_keyword(program_.outline, code_, parameter.start, parameter.name, global_words))
      regions_[name].pointer_type = type_of_pointer(code_, parameter.start, parameter);
  }

  void guard_declarations() {
    for (const auto& declaration : declarations_between(code_, function_.body + 1, end_)) {
      const auto& declarators = declaration.declarators;
      for (const auto& one : declarators) {
        names_declared_.insert(one.name);
        if (one.dimensions > 0 && !one.is_pointer)
          regions_.try_emplace(code_[one.name].text, array_region(code_, one));
        if (one.dimensions == 0 && one.is_pointer) add_pointer(declaration, one);
      }
      // Every work-item has to reach the barrier that follows the fill.
      if (program_.has_in_type(declaration, local_words) &&
          !has_keyword(program_.outline, code_, function_.body, declaration.start, "return goto") &&
          std::none_of(declarators.begin(), declarators.end(),
                       [](const Declarator& one) { return one.is_pointer || one.is_initialised; }))
        guard_local_variables(declaration);
    }
  }

  // What it points into is unknown, so it has no size.
  void add_pointer(const Declaration& declaration, const Declarator& pointer) {
    Region region{.declared_at = pointer.name};
    region.is_local = program_.has_in_type(declaration, local_words);
    if (program_.has_in_type(declaration, global_words))
      region.pointer_type =
          type_of_pointer(code_, declaration.start, declaration.declarators.front());
    region.is_shared = region.is_local || !region.pointer_type.empty();
    if (region.is_shared) regions_.try_emplace(code_[pointer.name].text, std::move(region));
  }

  // Each becomes the middle member of a struct, and a macro takes over its name. That goes through
  // a pointer, since PoCL crashes on a constant that is made of a local address.
  void guard_local_variables(const Declaration& declaration) {
    std::string space;
    std::string type;
    for (auto i = declaration.start; i < declaration.declarators.front().start; ++i) {
      (has_keyword(program_.outline, code_, i, i + 1, local_words) ? space : type) +=
          text::format("{} ", code_[i].text);
    }
    std::string structs;
    for (const auto& variable : declaration.declarators) {
      const auto name = code_[variable.name].text;
      structs += text::format(
          "{0}struct clprobe_{5}_type {{ uchar before_[{1}]; {2}clprobe_value{3}; uchar "
          "after_[{4}]; }} "
          "clprobe_{5}_whole; __local struct clprobe_{5}_type* clprobe_{5}_ = &clprobe_{5}_whole;\n"
          "#define {5} clprobe_{5}_->clprobe_value\n",
          space, local_band_before, type, code_.text(variable.name + 1, variable.end),
          local_band_after, name);
      undefinitions_ += text::format("\n#undef {}\n", name);
      auto region = array_region(code_, variable);
      region.slack = local_band_before;
      region.is_shared = region.is_local = true;
      structs += add_bands(name, region, text::format("(__local uchar*)&{}", name));
      regions_[name] = std::move(region);
    }
    const auto last = declaration.declarators.back().end;
    for (auto i = declaration.start; i < last; ++i) rewriter_.replace(code_[i], "");
    rewriter_.replace(
        code_[last],
        structs + text::format(" barrier(CLK_LOCAL_MEM_FENCE);\n#line {}\n", code_[last].line));
    for (auto i = declaration.start; i < last; ++i) names_declared_.insert(i);
  }

  Program& program_;
  const Code& code_;
  Rewriter& rewriter_;
  const Function& function_;
  std::size_t end_;
  Definitions used_ = program_.outline.used_by(code_[function_.name].text);
  Regions regions_;
  std::set<std::size_t> names_declared_;
  GuardedKernel kernel_;
  AccessChecks checks_;
  std::string buffers_;  // the start and the size of each
  std::string prologue_;
  std::string epilogue_;
  std::string undefinitions_;
};

}  // namespace

GuardedProgram with_guards(std::string_view source, std::string_view view, const Outline& outline,
                           const Guards& guards) {
  Program program{outline, guards, code_of(view), {source, view}};
  const auto& code = program.code;
  const auto functions = functions_in(code);
  std::size_t done = 0;
  for (const auto& function : functions) {
    for (const auto& declaration : declarations_between(code, done, function.start)) {
      for (const auto& one : declaration.declarators) {
        if (one.dimensions > 0 && !one.is_pointer && one.is_initialised)
          program.arrays[code[one.name].text] = array_region(code, one);
      }
    }
    done = code.partner(function.body) + 1;
  }
  std::map<std::string_view, std::size_t> calls;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i + 1] == "(") ++calls[code[i].text];
  }
  GuardedProgram guarded;
  for (const auto& function : functions) {
    program.fill_private_variables(function);
    const auto name = code[function.name].text;
    if (!has_keyword(outline, code, function.start, function.name, "kernel __kernel")) {
      program.inline_if_it_asks_for_ids(function);
      program.fill_missing_result(function);
    } else if (calls[name] == 1) {
      // A prototype or a caller would lack the new argument.
      guarded.kernels.emplace(expansion_of(outline, name), KernelGuard(program, function).run());
    }
  }
  guarded.source = std::string(kernel_helpers::guards.content) + program.rewriter.result();
  return guarded;
}

}  // namespace clprobe::kernel_source
