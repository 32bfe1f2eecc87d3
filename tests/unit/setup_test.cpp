#include "catch.hpp"
#include "setup/hardware.hpp"
#include "setup/icd_file.hpp"
#include "setup/libraries.hpp"
#include "setup/shell_commands.hpp"
#include "setup/unseen_drivers.hpp"
#include "setup/windows_entries.hpp"

using namespace clprobe;

namespace {

constexpr std::uint64_t amd_on_pci = 0x1002;

// "id: summary advice" for each failure.
std::string complaints_in(const Results& verdicts) {
  std::string all;
  for (const auto& verdict : verdicts) {
    if (verdict.failed()) all += verdict.id + ": " + verdict.summary + " " + verdict.advice + "\n";
  }
  return all;
}

struct StagedRoot {
  os::TemporaryFolder folder;

  void put(const std::string& path, const std::string& content = "") const {
    os::write_file(folder.path() + path, content);
  }
  void plug_in(const std::string& kind, const std::string& kernel_driver) const {
    const std::string slot = "/sys/bus/pci/devices/0000:01:00.0/";
    put(slot + "class", kind);
    put(slot + "vendor", "0x1002\n");
    put(slot + "uevent", kernel_driver.empty() ? "" : "DRIVER=" + kernel_driver + "\n");
  }
  std::string complaints(const std::vector<std::uint64_t>& offered = {}) const {
    return complaints_in(check_hardware(read_hardware(folder.path()), offered, Severity::hazard));
  }
};

}  // namespace

TEST_CASE("the first thing between a GPU and applications is named") {
  const StagedRoot root;
  root.plug_in("0x020000\n", "");
  CHECK(root.complaints().empty());
  root.plug_in("0x030000\n", "");
  CHECK(root.complaints().starts_with("setup.gpu: no kernel driver"));
  root.plug_in("0x030000\n", "vfio-pci");
  CHECK(root.complaints().empty());
  root.plug_in("0x030000\n", "amdgpu");
  CHECK(root.complaints().starts_with(
      "setup.gpu: its kernel driver is amdgpu, but no OpenCL driver"));
  CHECK(root.complaints({amd_on_pci}).empty());

  root.put("/.dockerenv");
  CHECK(root.complaints().starts_with("setup.container"));
  CHECK(text::contains(root.complaints(), "--device /dev/kfd"));
  root.put("/dev/dri/renderD128");
  CHECK(root.complaints().starts_with("setup.gpu"));
}

TEST_CASE("an idle Intel GPU gets a driver that exists for its age and system") {
  const auto advice =
      check_hardware({.gpus = {{0x8086, "i915"}}}, {}, Severity::hazard).front().advice;
  for (const auto* words : {"intel-opencl-icd", "legacy1", "Debian 13", "RUSTICL_ENABLE=iris"})
    CHECK(text::contains(advice, words));
}

TEST_CASE("a closed device node is the one cause of an idle GPU") {
  Hardware hardware{.gpus = {{amd_on_pci, "amdgpu"}}, .nodes = {{"/dev/kfd", "render", false}}};
  const auto complaints = complaints_in(check_hardware(hardware, {}, Severity::hazard));
  CHECK(complaints.starts_with("setup.permissions: this user may not open /dev/kfd"));
  CHECK(complaints.ends_with("sudo usermod -aG render \"$USER\"\n"));
  hardware.is_container = true;
  CHECK(
      text::contains(complaints_in(check_hardware(hardware, {}, Severity::hazard)), "--group-add"));
}

TEST_CASE("WSL is told apart by whether it can reach a GPU") {
  const StagedRoot root;
  root.put("/proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n");
  CHECK(root.complaints().starts_with("setup.wsl: this is WSL without /dev/dxg"));
  root.put("/dev/dxg");
  CHECK(root.complaints().starts_with("setup.wsl: this is WSL, where"));
  CHECK(root.complaints({amd_on_pci}).empty());
}

TEST_CASE("a driver is found where its vendor installs it, unless it is registered") {
  const StagedRoot root;
  root.put("/opt/AMDAPPSDK-3.0/lib/x86_64/libamdocl64.so");
  auto installed = installed_libraries(root.folder.path());
  std::erase_if(installed,
                [&](const std::string& path) { return !path.starts_with(root.folder.path()); });
  const auto strays = stray_drivers(installed, {"libMesaOpenCL.so.1"});
  REQUIRE(strays.size() == 1);
  CHECK(strays[0].icd_name == "amdocl64.icd");
  CHECK(stray_drivers(installed, {"libamdocl64.so"}).empty());
}

TEST_CASE("an .icd file in UTF-16 still gives its library") {
  const auto content =
      parse_icd(std::string("\xFF\xFE"
                            "a\0.\0s\0o\0\r\0\n\0",
                            14));
  CHECK(content.library == "a.so");
  CHECK(content.flaws == text::Strings{"the UTF-16 encoding", "a Windows line end (CRLF)"});
}

TEST_CASE("a loader's habits are read from the strings in its file") {
  const auto file = text::replace_all(
      "|OCL_ICD_VENDORS|/opt/env/etc/OpenCL/vendors/|OCL_ICD_FILENAMES is unused|", "|",
      std::string(1, '\0'));
  const auto habits = habits_in(file);
  CHECK(habits.variables == text::Strings{"OCL_ICD_VENDORS"});
  CHECK(habits.vendors_folder == "/opt/env/etc/OpenCL/vendors");
}

TEST_CASE("a word in a fix cannot become a command") {
  CHECK(shell_word("/a b/$(c);'d'") == R"(/a\ b/\$\(c\)\;\'d\')");
  CHECK(shell_word("a\nb") == R"(a$'\x0a'b)");
}

TEST_CASE("an entry in the Windows registry says why the loader passes over it") {
  Inquiry inquiry;
  inquiry.loaded_by_loader = {"/system/VENDOR.DLL"};
  const auto complaint = [&](const os::Registration& entry) {
    return complaints_in({check_windows_entry(inquiry, entry)});
  };
  CHECK(complaint({"Vendors", "vendor.dll"}).empty());
  CHECK(text::contains(complaint({"Vendors", "other.dll", false, 1}), "is switched off"));
  CHECK(text::contains(complaint({"Vendors", "other.dll", false, std::nullopt}), "is no DWORD"));
  CHECK(text::contains(complaint({"Vendors", "/gone/vendor.dll"}), "reg delete \"Vendors\""));
  CHECK(text::contains(complaint({"Adapter", "/gone/vendor.dll", true}), "display adapter"));
}
