// The steps of separate compilation.
#include "binary/parts.hpp"
#include "kernels/build.hpp"

namespace clprobe::probes::binaries {
namespace {

void keep_log(Rig& rig, const Program& program) {
  try {
    if (program.get() != nullptr) rig.attach_log(rig.build_log(program).view());
  } catch (const CallFailed&) {
    // The status alone has to do.
  }
}

}  // namespace

Program compiled(Rig& rig, std::string_view source, const std::string& options,
                 const Headers& headers, const char* what) {
  auto program = rig.program_from(source);
  std::vector<Operand> names;
  std::vector<Operand> contents;
  for (const auto& [name, content] : headers) {
    names.emplace_back(name);
    contents.emplace_back(rig.program_from(content));
  }
  const auto filled_in = rig.options(options);
  const auto status = headers.empty()
                          ? rig.try_call(cl::CompileProgram, program, 1, rig.device(), filled_in, 0,
                                         nullptr, nullptr, nullptr, nullptr)
                          : rig.try_call(cl::CompileProgram, program, 1, rig.device(), filled_in,
                                         headers.size(), rig.list<cl_program>(contents),
                                         rig.list<const char*>(names), nullptr, nullptr);
  if (!status.ok()) keep_log(rig, program);
  rig.expect_success(status, what);
  return program;
}

Tried<Program> try_link(Rig& rig, const std::vector<Operand>& inputs, const char* options) {
  const auto& context = rig.context();
  return rig.try_create(cl::LinkProgram, context, 1, rig.device(), options, inputs.size(),
                        rig.list<cl_program>(inputs), nullptr, nullptr);
}

Program linked(Rig& rig, const std::vector<Operand>& inputs, const std::string& what,
               const char* options) {
  const auto link = try_link(rig, inputs, options);
  if (link.status.code() == CL_LINK_PROGRAM_FAILURE) keep_log(rig, link.result);
  rig.expect_success(link.status, "linking " + what);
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
