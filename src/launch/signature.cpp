#include "launch/signature.hpp"

#include <algorithm>

#include "launch/building.hpp"
#include "launch/keywords.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

// Drivers name a typedef, and only the compiler knows what that stands for under these options.
std::string resolving_kernel(const text::Strings& names, const Claims& claims) {
  std::string source = "\nkernel void clprobe_resolve(global int* clprobe_types) {\n";
  int number = 0;
  for (const auto& [candidate, type] : all_types()) {
    const bool is_optional =
        type.scalar.kind == ElementType::Kind::floating && type.scalar.size != 4;
    const bool is_lacking = text::contains(candidate, "long") && !claims.has_int64();
    if (is_optional) {
      source +=
          text::format("#ifdef cl_khr_fp{0}\n#pragma OPENCL EXTENSION cl_khr_fp{0} : enable\n",
                       8 * type.scalar.size);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || is_lacking) continue;
      source += text::format("if (__builtin_types_compatible_p({}, {})) clprobe_types[{}] = {};\n",
                             names[i], candidate, i, number);
    }
    if (is_optional) source += "#endif\n";
    ++number;
  }
  return source + "}\n";
}

}  // namespace

void observe_signature(Fixture& fixture, TestProgram file, const std::string& kernel_name) {
  auto units = file.units();
  for (auto& unit : units) unit.options += " -cl-kernel-arg-info";
  file.set_units(units);
  // PoCL would look for that option among these, which no type depends on.
  file.link_options.clear();
  const auto kernel = fixture.kernel(program_of(fixture, file), kernel_name);
  const auto count = fixture.query<cl_uint>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS));
  fixture.expect_between(count, 0, limits::arguments, "the number of arguments");
  text::Strings names;
  text::Strings types;
  text::Strings typedefs;
  text::Strings spellings;
  for (cl_uint i = 0; i < count[0]; ++i) {
    const auto ask = [&](Named property) {
      return std::string(fixture.query_text(cl::GetKernelArgInfo, kernel, i, property).view());
    };
    // PoCL renames whatever has the name of a built-in function.
    names.push_back(text::replace_all(ask(NAMED(CL_KERNEL_ARG_NAME)), "_cl_", ""));
    const std::string type(
        text::trim(text::replace_all(ask(NAMED(CL_KERNEL_ARG_TYPE_NAME)), "*", "")));
    spellings.push_back(type);
    types.push_back(type_named(type) ? type : "");
    const bool is_settled =
        type_named(type) || text::matches_any({"image*_t", "sampler_t", "void", "struct *"}, type);
    typedefs.push_back(is_settled ? "" : type);
  }
  fixture.fact("names", names);
  fixture.fact("spellings", spellings);
  fixture.fact("types", types);
  if (text::join(typedefs, "").empty() || file.program.is_binary) return;

  const auto own = std::find_if(units.begin(), units.end() - 1, [&](const Unit& unit) {
    return text::contains_word(unit.program.content, kernel_name);
  });
  own->program.content += resolving_kernel(typedefs, fixture.claims());
  file.set_units(units);
  const auto numbers = fixture.buffer(std::vector<cl_int>(count[0], -1));
  fixture.run(fixture.kernel(program_of(fixture, file), "clprobe_resolve"), {1}, {numbers});
  const auto candidates = all_types();
  const auto resolved = fixture.read(numbers);
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (resolved[i] >= 0) types[i] = candidates.at(resolved[i]).first;
  }
  fixture.fact("types", types);
}

}  // namespace clprobe::launch
