#include "svm.hpp"

#include "battery.hpp"
#include "kernels/svm.hpp"

namespace clprobe::probes {

Need svm::capability(const char* flag) {
  return needs::property("CL_DEVICE_SVM_CAPABILITIES", flag);
}

void svm::add(Catalog& catalog, ProbeInfo info, const char* kernel, void (*body)(Fixture&)) {
  static const Source source(kernels::svm::basics);
  const Need same_pointers{"pointers as wide as the host's", [](const Claims& claims) {
                             return claims.number("CL_DEVICE_ADDRESS_BITS") == 8 * sizeof(void*);
                           }};
  info.needs.insert(info.needs.begin(),
                    {capability("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"), same_pointers});
  if (info.id != "svm.coarse") info.after.emplace_back("svm.coarse");
  if (kernel != nullptr) info.kernel = {.source = source, .name = kernel, .newest_standard = true};
  catalog.add(std::move(info), body);
}

void add_svm(Catalog& catalog) {
  svm::add_sharing(catalog);
  svm::add_commands(catalog);
  svm::add_addresses(catalog);
}

}  // namespace clprobe::probes
