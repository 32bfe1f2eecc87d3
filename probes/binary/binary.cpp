// Programs that do not come straight from one source: binaries, and what is compiled and linked.
#include "battery.hpp"
#include "binary/parts.hpp"

namespace clprobe::probes::binaries {

void expect_binary_type(Fixture& test, const Program& program, Named expected,
                        const std::string& what) {
  const auto type = test.query<cl_program_binary_type>(
      cl::GetProgramBuildInfo, program, test.device(), NAMED(CL_PROGRAM_BINARY_TYPE));
  test.expect_all(type, static_cast<cl_program_binary_type>(expected.value),
                  text::format("the type of {}, which should be {}", what, expected.name));
}

Host<std::size_t> binary_size(Fixture& test, const Program& program) {
  auto size = test.size_variable();
  test.call(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_BINARY_SIZES), sizeof(std::size_t), size,
            nullptr);
  return size;
}

}  // namespace clprobe::probes::binaries

namespace clprobe::probes {

void add_binary(Catalog& catalog) {
  binaries::add_reloading(catalog);
  binaries::add_damage(catalog);
  binaries::add_caches(catalog);
  binaries::add_linking(catalog);
  binaries::add_headers(catalog);
}

}  // namespace clprobe::probes
