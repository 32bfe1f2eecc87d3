// The steps of separate compilation.
#include "binary/parts.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::binaries {
namespace {

void keep_log(Fixture& test, const Program& program) {
  try {
    if (program.get() != nullptr) test.attach_log(test.build_log(program).view());
  } catch (const CallFailed&) {
    // The status alone has to do.
  }
}

}  // namespace

Program compiled(Fixture& test, std::string_view source, const std::string& options,
                 const Headers& headers, const char* what) {
  auto program = test.program_from(source);
  std::vector<Operand> names;
  std::vector<Operand> contents;
  for (const auto& [name, content] : headers) {
    names.emplace_back(name);
    contents.emplace_back(test.program_from(content));
  }
  const auto filled_in = test.options(options);
  const auto status = headers.empty()
                          ? test.try_call(cl::CompileProgram, program, 1, test.device(), filled_in,
                                          0, nullptr, nullptr, nullptr, nullptr)
                          : test.try_call(cl::CompileProgram, program, 1, test.device(), filled_in,
                                          headers.size(), test.list<cl_program>(contents),
                                          test.list<const char*>(names), nullptr, nullptr);
  if (!status.ok()) keep_log(test, program);
  test.expect_success(status, what);
  return program;
}

Tried<Program> try_link(Fixture& test, const std::vector<Operand>& inputs, const char* options) {
  const auto& context = test.context();
  return test.try_create(cl::LinkProgram, context, 1, test.device(), options, inputs.size(),
                         test.list<cl_program>(inputs), nullptr, nullptr);
}

Program linked(Fixture& test, const std::vector<Operand>& inputs, const std::string& what,
               const char* options) {
  const auto link = try_link(test, inputs, options);
  if (link.status.code() == CL_LINK_PROGRAM_FAILURE) keep_log(test, link.result);
  test.expect_success(link.status, "linking " + what);
  return link.result;
}

void add_step(Catalog& catalog, ProbeInfo info, decltype(Probe::body) body) {
  if (info.spec.empty()) info.spec = spec::api("clLinkProgram");
  if (info.advice.empty()) info.advice = "Join the sources, and build them with clBuildProgram.";
  if (!info.kernel.source) info.kernel = {kernels::build::plain};
  if (info.id != one_object) info.after.emplace_back(one_object);
  info.needs = {needs::opencl(1, 2), needs::property("CL_DEVICE_LINKER_AVAILABLE")};
  catalog.add(std::move(info), std::move(body));
}

}  // namespace clprobe::probes::binaries
