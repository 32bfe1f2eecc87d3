// How calls become OpenCL C, and probes.
#include "calls.hpp"

#include <utility>

#include "kernels/atomics.hpp"

namespace clprobe::probes::atomics {
namespace {

constexpr std::size_t usual_items = 256;
constexpr std::size_t deep_items = 16384;

std::string c11_expression(const std::string& function, const std::string& arguments,
                           const std::string& orders, const Ordering& ordering) {
  if (ordering.modify.empty()) {
    return text::format("{}({}{})", function, ordering.pointer, arguments);
  }
  return text::format("{}_explicit({}{}, {}{})", function, ordering.pointer, arguments, orders,
                      ordering.scope.empty() ? "" : ", " + ordering.scope);
}

std::string c11_statement(const std::string& function, Effect effect, const Ordering& ordering) {
  if (effect == Effect::load_then_store) {
    return text::format("{{\n      old = {};\n      {};\n    }}",
                        c11_expression("atomic_load", "", ordering.load, ordering),
                        c11_expression("atomic_store", ", operand", ordering.store, ordering));
  }
  if (effect != Effect::compare_exchange) {
    return "old = " + c11_expression(function, ", operand", ordering.modify, ordering) + ";";
  }
  const auto swap =
      c11_expression(function, ", &old, operand", ordering.modify + ", " + ordering.load, ordering);
  if (function.ends_with("strong")) {
    return text::format("{{\n      old = comparand;\n      {};\n    }}", swap);
  }
  return text::format(
      "{{\n      old = comparand;\n"
      "      // It may fail for no reason.\n"
      "      for (int tries = 0; tries < 1000 && old == comparand; tries++) {{\n"
      "        if ({}) break;\n      }}\n    }}",
      swap);
}

}  // namespace

void add_once(text::Strings& list, const std::string& item) {
  if (!text::has(list, item)) list.push_back(item);
}

std::string filled_in(const text::EmbeddedFile& file, const Source::Replacements& replacements) {
  std::string result(file.content);
  for (const auto& [from, to] : replacements) result = text::replace_all(result, from, to);
  return result;
}

Call legacy_call(const std::string& function, Effect effect, const CellType& type,
                 const std::string& space) {
  const char* arguments = effect == Effect::compare_exchange ? ", comparand, operand" : ", operand";
  if (effect == Effect::increment || effect == Effect::decrement) arguments = "";
  return {function, text::format("old = {}(cell{});", function, arguments), effect, type, space};
}

Call c11_call(const std::string& function, Effect effect, const CellType& type,
              const std::string& space, const Ordering& ordering) {
  const bool spans_groups = ordering.scope != "memory_scope_work_group";
  return {ordering.modify.empty() ? function : function + "_explicit",
          c11_statement(function, effect, ordering),
          effect,
          type,
          space,
          spans_groups ? AcrossGroups::promised : AcrossGroups::undefined};
}

struct CallProgram::Contents {
  Generation generation = Generation::legacy;
  text::Strings extensions;
  text::Strings types;
  std::vector<std::pair<std::string, Call>> calls;  // each with the id of its probe

  std::string pragmas() const {
    std::string lines;
    for (const auto& name : extensions) {
      lines += text::format("//@ {0}\n#pragma OPENCL EXTENSION {0} : enable\n", name);
    }
    return lines + "//@ end\n";
  }

  // A switch compiles in half the time of a run of ifs, but some drivers lose a long one's cases.
  std::string switches(const std::string& type, const std::string& space) const {
    constexpr std::size_t most_cases = 32;
    std::string lines;
    std::string cases;
    text::Strings ids;
    const auto close_switch = [&] {
      if (ids.empty()) return;
      lines += text::format("  //@ {0}\n  switch (choice) {{\n{1}  //@ {0}\n  }}\n",
                            text::join(ids, " "), std::exchange(cases, ""));
      ids.clear();
    };
    for (const auto& [id, call] : calls) {
      if (call.type.name != type || call.space != space) continue;
      cases +=
          text::format("    //@ {}\n    case {}: {} break;\n", id, call.choice, call.statement);
      ids.push_back(id);
      if (ids.size() == most_cases) close_switch();
    }
    close_switch();
    return lines;
  }

  std::string kernels_for(const std::string& type) const {
    const bool is_c11 = generation == Generation::c11;
    const std::string relaxed = "memory_order_relaxed, memory_scope_work_group)";
    return filled_in(
        kernels::atomics::cells,
        {{"SET_CELL", is_c11 ? "atomic_store_explicit(cell, cells[i / sharers], " + relaxed
                             : "*cell = cells[i / sharers]"},
         {"GET_CELL", is_c11 ? "atomic_load_explicit(cell, " + relaxed : "*cell"},
         {"CELL", is_c11 ? "atomic_" + type : type},
         {"TYPE", type},
         {"GLOBAL_CALLS\n", switches(type, "global")},
         {"LOCAL_CALLS\n", switches(type, "local")}});
  }
};

CallProgram::CallProgram(Catalog& catalog, const std::string& name, Generation generation,
                         std::string helpers)
    : catalog_(catalog), contents_(std::make_shared<Contents>(Contents{generation})) {
  source_ = Source("atomics/" + name, [contents = contents_, helpers = std::move(helpers)] {
    auto whole = contents->pragmas() + helpers;
    for (const auto& type : contents->types) whole += "\n" + contents->kernels_for(type);
    return whole;
  });
}

KernelSpec CallProgram::kernel(std::string name, text::Strings parts) const {
  return {.source = source_,
          .name = std::move(name),
          .parts = std::move(parts),
          .newest_standard = contents_->generation == Generation::c11};
}

void CallProgram::add(ProbeInfo info, std::vector<Call> calls, const text::Strings& extensions,
                      const std::function<void(Fixture&)>& conclude) {
  info.kernel = kernel(calls.front().kernel_name(), extensions);
  info.kernel.parts.push_back(info.id);
  for (const auto& extension : extensions) {
    info.needs.push_back(needs::extension(extension));
    add_once(contents_->extensions, extension);
  }
  text::Strings functions;
  for (auto& call : calls) {
    if (call.function.starts_with("atom"))
      add_once(functions, text::replace_all(call.function, "_explicit", "") + "*(");
    call.choice = static_cast<int>(contents_->calls.size());
    contents_->calls.emplace_back(info.id, call);
    add_once(contents_->types, call.type.name);
    add_once(info.kernel.parts, call.kernel_name());
    add_once(info.kernel.parts, call.function);
  }
  if (!info.trigger) info.trigger = text::join(functions, " ");
  const auto items = info.deep ? deep_items : usual_items;
  catalog_.add(std::move(info), [calls = std::move(calls), items, conclude](Fixture& test) {
    for (const auto& call : calls) check(test, call, items);
    if (conclude) conclude(test);
  });
}

}  // namespace clprobe::probes::atomics
