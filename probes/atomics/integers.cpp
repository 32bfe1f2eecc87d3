// Every atomic function on integers, in each spelling, width, address space, order and scope.
#include "calls.hpp"

namespace clprobe::probes::atomics {
namespace {

struct Operation {
  const char* name;
  Effect effect;
  const char* legacy;  // after the prefix; null if there is no such function
  const char* c11;
  bool is_extended = false;
};

constexpr Operation operations[] = {
    {"add", Effect::add, "add", "atomic_fetch_add"},
    {"sub", Effect::subtract, "sub", "atomic_fetch_sub"},
    {"inc", Effect::increment, "inc", nullptr},
    {"dec", Effect::decrement, "dec", nullptr},
    {"exchange", Effect::exchange, "xchg", "atomic_exchange"},
    {"compare-exchange", Effect::compare_exchange, "cmpxchg", "atomic_compare_exchange_strong"},
    {"compare-exchange-weak", Effect::compare_exchange, nullptr, "atomic_compare_exchange_weak"},
    {"load-store", Effect::load_then_store, nullptr, "atomic_store"},
    {"min", Effect::min, "min", "atomic_fetch_min", true},
    {"max", Effect::max, "max", "atomic_fetch_max", true},
    {"and", Effect::bit_and, "and", "atomic_fetch_and", true},
    {"or", Effect::bit_or, "or", "atomic_fetch_or", true},
    {"xor", Effect::bit_xor, "xor", "atomic_fetch_xor", true},
};

struct Spelling {
  const char* tag;     // ends the id
  const char* prefix;  // null for C11
  int bits;
  const char* fact;
};

constexpr Spelling spellings[] = {
    {"", "atomic_", 32, "atomics32"},       {".atom", "atom_", 32, ""},
    {".atom-64", "atom_", 64, "atomics64"}, {".c11", nullptr, 32, ""},
    {".c11-64", nullptr, 64, ""},
};

std::vector<CellType> integer_types(int bits) {
  if (bits == 32) return {{"int", element_type<cl_int>()}, {"uint", element_type<cl_uint>()}};
  return {{"long", element_type<cl_long>()}, {"ulong", element_type<cl_ulong>()}};
}

text::Strings extensions_for(const Spelling& spelling, const Operation& operation) {
  const char* set = operation.is_extended ? "extended" : "base";
  if (spelling.bits == 64) {
    if (spelling.prefix != nullptr) return {text::format("cl_khr_int64_{}_atomics", set)};
    return {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"};
  }
  if (spelling.prefix == nullptr || spelling.prefix == std::string_view("atomic_")) return {};
  return {text::format("cl_khr_global_int32_{}_atomics", set),
          text::format("cl_khr_local_int32_{}_atomics", set)};
}

std::string operation_id(const char* name, const Spelling& spelling) {
  return text::format("atomics.{}{}", name, spelling.tag);
}

Call call_of(const Spelling& spelling, const Operation& operation, const CellType& type,
             const std::string& space) {
  if (spelling.prefix == nullptr) return c11_call(operation.c11, operation.effect, type, space);
  return legacy_call(std::string(spelling.prefix) + operation.legacy, operation.effect, type,
                     space);
}

const char* advice_for(const Operation& operation) {
  if (operation.effect == Effect::compare_exchange) {
    return "Use another spelling of compare-and-swap, or give each work-item a cell of its own.";
  }
  return "Use another spelling of this function, or a compare-and-swap loop in its place.";
}

void add_operation(CallProgram& program, const Spelling& spelling, const Operation& operation) {
  const bool is_c11 = spelling.prefix == nullptr;
  std::vector<Call> calls;
  for (const auto* space : spaces) {
    for (const auto& type : integer_types(spelling.bits)) {
      calls.push_back(call_of(spelling, operation, type, space));
    }
  }
  const auto extensions = extensions_for(spelling, operation);
  const auto* legacy_anchor = spelling.bits == 64 ? "atomic-legacy-int64" : "atomic-legacy";
  const auto claim = operation.effect == Effect::load_then_store
                         ? "atomic_load and atomic_store move whole"
                         : calls.front().function + " returns and leaves the right";
  ProbeInfo info{
      .id = operation_id(operation.name, spelling),
      .summary = text::format("{} {}-bit values, in global and local memory", claim, spelling.bits),
      .spec = spec::c(is_c11 ? "operations-on-atomic-types" : legacy_anchor),
      .advice = advice_for(operation),
      .fact = spelling.fact};
  if (is_c11) info.needs = {needs::opencl_c(2, 0)};
  if (!is_c11 && extensions.empty()) info.needs = {needs::opencl_c(1, 1)};
  if (operation.effect != Effect::add) info.after = {operation_id("add", spelling)};
  // Both go wrong when a driver mixes up signed and unsigned.
  if (operation.effect == Effect::max) info.family = "atomics.min";
  program.add(std::move(info), calls, extensions);
}

// Compilers choose other instructions when the old value is not wanted.
void add_unused_results(CallProgram& program) {
  const auto& spelling = spellings[0];
  std::vector<Call> calls;
  text::Strings plain_forms;
  for (const auto& operation : operations) {
    if (operation.legacy == nullptr) continue;
    for (const auto* space : spaces) {
      auto& call =
          calls.emplace_back(call_of(spelling, operation, integer_types(32).front(), space));
      call.statement = text::replace_all(call.statement, "old = ", "");
      call.returns_old = false;
    }
    plain_forms.push_back(operation_id(operation.name, spelling));
  }
  program.add({.id = "atomics.unused-result",
               .summary = "atomic functions take effect if their result is unused",
               .spec = spec::c("atomic-legacy"),
               .advice = "Store the function's result somewhere.",
               .after = plain_forms},
              calls);
}

struct Form {
  const char* name;
  const char* words;
  Ordering ordering;
  text::Strings features;
};

std::vector<Form> forms() {
  const std::string seq_cst = "memory_order_seq_cst";
  const std::string has_seq_cst = "__opencl_c_atomic_order_seq_cst";
  const std::string has_device = "__opencl_c_atomic_scope_device";
  return {
      {"acquire-release",
       "with acquire and release orders",
       {"memory_order_acq_rel", "memory_order_acquire", "memory_order_release"},
       {"__opencl_c_atomic_order_acq_rel"}},
      {"seq-cst", "with sequential consistency", {seq_cst, seq_cst, seq_cst}, {has_seq_cst}},
      {"device-scope",
       "across groups at device scope",
       {.scope = "memory_scope_device"},
       {has_device}},
      {"all-devices-scope",
       "at the scope of all devices",
       {.scope = "memory_scope_all_svm_devices"},
       {"__opencl_c_atomic_scope_all_devices"}},
      {"default-scope", "across groups when given no scope", {.scope = ""}, {has_device}},
      {"default-order",
       "across groups when given no order",
       {.modify = "", .scope = ""},
       {has_seq_cst, has_device}},
      {"generic-pointer",
       "through a generic pointer",
       {.pointer = "(volatile atomic_uint*)cell"},
       {"__opencl_c_generic_address_space"}},
  };
}

void add_form(CallProgram& program, const Form& form) {
  ProbeInfo info{.id = std::string("atomics.c11-form.") + form.name,
                 .summary = std::string("the C11 atomic functions work ") + form.words,
                 .spec = spec::c("atomic-restrictions"),
                 .advice =
                     "Use the _explicit functions on a global or local pointer, with "
                     "memory_order_relaxed and memory_scope_work_group."};
  info.family = info.id;
  for (const auto& feature : form.features) info.needs.push_back(needs::feature(feature));
  std::vector<Call> calls;
  for (const auto& operation : operations) {
    if (operation.c11 == nullptr) continue;
    info.after.push_back(text::format("atomics.{}.c11", operation.name));
    for (const auto* space : spaces) {
      calls.push_back(c11_call(operation.c11, operation.effect, integer_types(32).back(), space,
                               form.ordering));
    }
  }
  program.add(std::move(info), calls);
}

void add_heavy_contention(CallProgram& program, const Spelling& spelling) {
  ProbeInfo info{
      .id = operation_id("heavy-contention", spelling),
      .summary = text::format("every {}-bit {} function stays atomic among thousands of work-items",
                              spelling.bits, spelling.prefix),
      .spec = spec::c("atomic-legacy"),
      .advice = "Combine within each group first, and the groups' results in a second kernel.",
      .deep = true};
  std::vector<Call> calls;
  text::Strings extensions;
  for (const auto& operation : operations) {
    if (operation.legacy == nullptr) continue;
    for (const auto* space : spaces) {
      calls.push_back(call_of(spelling, operation, integer_types(spelling.bits).back(), space));
    }
    info.after.push_back(operation_id(operation.name, spelling));
    for (const auto& name : extensions_for(spelling, operation)) add_once(extensions, name);
  }
  program.add(std::move(info), calls, extensions);
}

}  // namespace

void add_integer_operations(Programs& programs) {
  auto& [legacy, c11] = programs;
  for (const auto& spelling : spellings) {
    const bool is_c11 = spelling.prefix == nullptr;
    for (const auto& operation : operations) {
      if ((is_c11 ? operation.c11 : operation.legacy) == nullptr) continue;
      add_operation(is_c11 ? c11 : legacy, spelling, operation);
    }
    if (!is_c11) add_heavy_contention(legacy, spelling);
  }
  add_unused_results(legacy);
  for (const auto& form : forms()) add_form(c11, form);
}

}  // namespace clprobe::probes::atomics
