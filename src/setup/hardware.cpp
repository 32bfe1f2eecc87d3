#include "setup/hardware.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/paths.hpp"
#include "setup/shell_commands.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe {
namespace {

struct GpuVendor {
  std::uint64_t id;
  const char* name;
  const char* install;
  const char* container_options;
};

constexpr std::array<GpuVendor, 3> pci_vendors{{
    {0x10DE, "NVIDIA",
     "Install NVIDIA's driver with its OpenCL part. On Debian:\nsudo apt install nvidia-opencl-icd",
     "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility"},
    {0x1002, "AMD",
     "Install ROCm's OpenCL runtime, or Mesa's. On Debian and Ubuntu:\nsudo apt install "
     "mesa-opencl-icd",
     "--device /dev/kfd --device /dev/dri"},
    {0x8086, "Intel",
     "Install Intel's compute runtime, or for a GPU older than Tiger Lake its legacy1 packages. "
     "Debian 13 has neither: install mesa-opencl-icd there, and set RUSTICL_ENABLE=iris. On Ubuntu "
     "and Debian 12:\nsudo apt install intel-opencl-icd",
     "--device /dev/dri"},
}};

std::vector<Gpu> gpus_under(const std::string& root) {
  std::vector<Gpu> gpus;
  for (const auto& device : os::unsorted_entries(root + "/sys/bus/pci/devices")) {
    const bool is_display_controller = os::peek(device + "/class").starts_with("0x03");
    if (!is_display_controller) continue;
    const Gpu gpu{std::strtoull(os::peek(device + "/vendor").c_str(), nullptr, 16),
                  os::setting_in(device + "/uevent", "DRIVER")};
    const auto makes_it = [&](const GpuVendor& vendor) { return vendor.id == gpu.vendor; };
    const bool is_for_a_guest = gpu.kernel_driver == "vfio-pci";
    if (!is_for_a_guest && std::any_of(pci_vendors.begin(), pci_vendors.end(), makes_it))
      gpus.push_back(gpu);
  }
  return gpus;
}

std::vector<DeviceNode> nodes_under(const std::string& root) {
  auto paths = os::unsorted_entries(root + "/dev/dri");
  std::erase_if(paths, [](const std::string& path) { return !text::contains(path, "/renderD"); });
  std::sort(paths.begin(), paths.end());
  for (const auto* name : {"kfd", "nvidiactl", "nvidia-uvm", "mali0", "dxg"})
    paths.push_back(root + "/dev/" + name);
  std::vector<DeviceNode> nodes;
  for (const auto& path : paths) {
    if (os::exists(path))
      nodes.push_back({path.substr(root.size()), os::owning_group(path), os::may_use(path)});
  }
  return nodes;
}

Result check_permissions(const Hardware& hardware, bool gpu_is_idle) {
  const Check check{"setup.permissions", "this user may open the GPUs' device nodes"};
  text::Strings paths;
  text::Strings groups;
  for (const auto& node : hardware.nodes) {
    if (node.is_usable) continue;
    paths.push_back(node.path);
    if (node.group != "root" && !text::has(groups, node.group)) groups.push_back(node.group);
  }
  if (hardware.nodes.empty()) return check.skipped("there is no GPU device node");
  if (paths.empty()) return check.passed("this user may open every GPU device node");
  std::string advice = "Join the group that owns them, and log in again:\nsudo usermod -aG " +
                       shell_word(text::join(groups, ",")) + " \"$USER\"";
  if (groups.empty()) {
    advice =
        "Only root may open them. Until the next start, this lets everyone:\nsudo chmod a+rw " +
        text::join(paths, " ");
  } else if (hardware.is_container) {
    advice =
        "Start the container in the group that owns them on the host:\n--group-add \"$(stat -c "
        "%g " +
        paths.front() + ")\"";
  }
  return check.failed({"this user may not open " + text::join(paths, ", "), advice,
                       gpu_is_idle ? Severity::hazard : Severity::note});
}

// The first thing that stands between the GPU and applications.
Result idle_gpu(const Hardware& hardware, const GpuVendor& vendor, const Gpu& gpu,
                Severity severity) {
  const auto subject = std::string(vendor.name) + " GPU";
  const Check check{"setup.gpu", "an OpenCL driver offers the GPU", subject};
  if (hardware.is_container && hardware.nodes.empty()) {
    return Check{"setup.container", "the container has the GPU's device nodes", subject}.failed(
        {"the machine has this GPU, but this container was given no access to it",
         std::string("Start the container with:\n") + vendor.container_options, severity});
  }
  const auto is_closed = [](const DeviceNode& node) { return !node.is_usable; };
  if (std::any_of(hardware.nodes.begin(), hardware.nodes.end(), is_closed)) {
    return check.skipped("this user may not open the device nodes");
  }
  if (gpu.kernel_driver.empty()) {
    return check.failed(
        {"no kernel driver has taken it, so no OpenCL driver can",
         "Install the vendor's kernel module and firmware, and restart. This shows why one "
         "did not load:\nsudo dmesg | grep -iE 'nvrm|nvidia|amdgpu|i915|firmware'",
         severity});
  }
  return check.failed(
      {text::format("its kernel driver is {}, but no OpenCL driver offers it", gpu.kernel_driver),
       vendor.install, severity});
}

Result check_wsl(const Hardware& hardware, bool has_gpu, Severity severity) {
  const Check check{"setup.wsl", "an OpenCL driver offers the GPU"};
  if (has_gpu) return check.passed("this is WSL, and a GPU is offered");
  const auto is_bridge = [](const DeviceNode& node) { return node.path == "/dev/dxg"; };
  if (std::none_of(hardware.nodes.begin(), hardware.nodes.end(), is_bridge)) {
    return check.failed(
        {"this is WSL without /dev/dxg, so no GPU can be reached",
         "Use WSL 2 and a current GPU driver for Windows. In Windows:\nwsl --update", severity});
  }
  return check.failed({"this is WSL, where the GPU's Windows driver brings no OpenCL with it",
                       "For NVIDIA, use PoCL built with CUDA, or run the program in Windows. For "
                       "Intel, on Ubuntu and Debian 12:\n"
                       "sudo apt install intel-opencl-icd",
                       severity});
}

}  // namespace

Hardware read_hardware(const std::string& root) {
  return {
      .gpus = gpus_under(root),
      .nodes = nodes_under(root),
      .is_container = os::exists(root + "/.dockerenv") || os::exists(root + "/run/.containerenv") ||
                      os::exists(root + "/.singularity.d") ||
                      os::exists(root + "/run/secrets/kubernetes.io"),
      .is_wsl =
          text::contains(text::lower(os::peek(root + "/proc/sys/kernel/osrelease")), "microsoft")};
}

Results check_hardware(const Hardware& hardware, const std::vector<std::uint64_t>& gpu_vendors,
                       Severity of_absence) {
  Results results;
  bool gpu_is_idle = gpu_vendors.empty();
  for (const auto& vendor : pci_vendors) {
    const auto gpu = std::find_if(hardware.gpus.begin(), hardware.gpus.end(),
                                  [&](const Gpu& each) { return each.vendor == vendor.id; });
    if (gpu == hardware.gpus.end()) continue;
    if (std::count(gpu_vendors.begin(), gpu_vendors.end(), vendor.id) > 0) {
      results.push_back(Check{"setup.gpu", "", std::string(vendor.name) + " GPU"}.passed(
          "an OpenCL driver offers it"));
    } else {
      gpu_is_idle = true;
      results.push_back(idle_gpu(hardware, vendor, *gpu, of_absence));
    }
  }
  if (hardware.gpus.empty()) {
    results.push_back(
        Check{"setup.gpu"}.skipped("no GPU from NVIDIA, AMD or Intel is on the PCI bus"));
  }
  results.push_back(check_permissions(hardware, gpu_is_idle));
  const auto is_about_container = [](const Result& result) {
    return result.id == "setup.container";
  };
  if (hardware.is_container && std::none_of(results.begin(), results.end(), is_about_container)) {
    results.push_back(
        Check{"setup.container"}.passed("this is a container, so the host's drivers are not seen"));
  }
  if (hardware.is_wsl) results.push_back(check_wsl(hardware, !gpu_vendors.empty(), of_absence));
  return results;
}

}  // namespace clprobe
