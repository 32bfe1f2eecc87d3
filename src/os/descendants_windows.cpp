#include <span>

#include "os/descendants.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "os/windows.hpp"

namespace clprobe::os {
namespace {

// The heirs of a folder are the processes in the job that is named after it.
std::wstring name_of_job(const std::string& folder) { return windows::wide(file_name(folder)); }

// Windows starts one for each new console, and it lingers for a moment.
bool is_console_host(DWORD id) {
  const windows::Handle process(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id));
  std::wstring path(windows::longest_text, L'\0');
  DWORD length = windows::longest_text;
  return QueryFullProcessImageNameW(process.get(), 0, path.data(), &length) != 0 &&
         path.substr(0, length).ends_with(L"\\conhost.exe");
}

}  // namespace

// What its heirs still use cannot be removed, and is left to a later clprobe.
struct InheritedFolder::Keeper {
  TemporaryFolder folder;
  windows::Handle job = windows::job_for_heirs_of(folder.path());
};

InheritedFolder::InheritedFolder()
    : keeper_(std::make_unique<Keeper>()), path_(keeper_->folder.path()) {}

InheritedFolder::~InheritedFolder() = default;

windows::Handle windows::job_for_heirs_of(const std::string& folder) {
  auto job = owned(CreateJobObjectW(nullptr, name_of_job(folder).c_str()), "cannot create a job");
  // Otherwise a program could not start a child that asks to leave the job.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

std::vector<std::int64_t> heirs_of(const std::string& folder, std::int64_t /*root*/) {
  constexpr std::size_t most_processes = 4096;
  std::vector<ULONG_PTR> room(most_processes);
  auto& list = *reinterpret_cast<JOBOBJECT_BASIC_PROCESS_ID_LIST*>(room.data());
  QueryInformationJobObject(windows::job_for_heirs_of(folder).get(), JobObjectBasicProcessIdList,
                            &list, most_processes * sizeof(ULONG_PTR), nullptr);
  std::vector<std::int64_t> heirs;
  for (const auto id : std::span(room).subspan(1, list.NumberOfProcessIdsInList)) {
    if (is_running(id) && !is_console_host(static_cast<DWORD>(id)))
      heirs.push_back(static_cast<std::int64_t>(id));
  }
  return heirs;
}

}  // namespace clprobe::os
