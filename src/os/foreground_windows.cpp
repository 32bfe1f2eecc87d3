#include "os/descendants.hpp"
#include "os/injection_windows.hpp"
#include "os/process.hpp"

namespace clprobe::os {
namespace {

// As the C library takes a command line apart.
std::wstring quoted(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\"") == word.npos) return word;
  std::wstring result = L"\"";
  std::size_t backslashes = 0;
  for (const auto letter : word) {
    if (letter == L'"') result.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, L'\\') + L'"';
}

// Programs such as cmd.exe read their line by rules of their own. So words that end this process's
// line are passed on as they were typed.
std::wstring line_of(const std::vector<std::string>& words) {
  const std::wstring own = GetCommandLineW();
  for (auto blank = own.find(L' '); blank != own.npos; blank = own.find(L' ', blank + 1)) {
    if (own[blank + 1] != L' ' && windows::arguments_in(L"program" + own.substr(blank)) == words)
      return own.substr(blank + 1);
  }
  std::wstring line;
  for (const auto& word : words) line += (line.empty() ? L"" : L" ") + quoted(windows::wide(word));
  return line;
}

std::system_error wrong_architecture(const std::string& name) {
  return {std::make_error_code(std::errc::executable_format_error),
          name + ", since clprobe watches only programs for x86-64, and none of 32 bits"};
}

windows::Handle start_in_job(const Foreground& command, HANDLE job) {
  const auto& name = command.words.front();
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                     .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                     .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  for (HANDLE stream : {start.hStdInput, start.hStdOutput, start.hStdError})
    SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  auto line = line_of(command.words);
  auto variables = windows::environment_block(command.environment);
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                     CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, variables.data(), nullptr,
                     &start, &child) == 0) {
    const auto error = GetLastError();
    if (error == ERROR_BAD_EXE_FORMAT || error == ERROR_EXE_MACHINE_TYPE_MISMATCH)
      throw wrong_architecture(name);
    throw std::system_error(static_cast<int>(error), std::system_category(),
                            error == windows::elevation_required
                                ? name + " unless clprobe runs as administrator"
                                : name);
  }
  windows::Handle process(child.hProcess);
  const windows::Handle thread(child.hThread);
  if (!windows::is_of_own_architecture(child.hProcess)) {
    TerminateProcess(child.hProcess, 1);
    throw wrong_architecture(name);
  }
  AssignProcessToJobObject(job, child.hProcess);
  windows::inject(child, command.library);
  ResumeThread(child.hThread);
  return process;
}

}  // namespace

ExitStatus run_in_foreground(const Foreground& command, const std::function<bool()>& must_end) {
  const windows::ConsoleAsFound console;
  const auto job = windows::job_for_heirs_of(command.folder);
  const auto process = start_in_job(command, job.get());
  const auto ends_within = [&](DWORD milliseconds) {
    return WaitForSingleObject(process.get(), milliseconds) == WAIT_OBJECT_0;
  };
  const auto wait_for_all = [&](DWORD milliseconds) {
    const auto give_up = GetTickCount64() + milliseconds;
    while ((!ends_within(0) || !heirs_of(command.folder).empty()) && GetTickCount64() < give_up)
      Sleep(20);
  };
  while (!ends_within(20) && !must_end()) continue;
  if (!ends_within(0) || interrupted()) {
    // An interrupt has reached the command too, so it first gets time to end in its own way.
    if (interrupted()) wait_for_all(1000);
    TerminateJobObject(job.get(), STATUS_CONTROL_C_EXIT);
    TerminateProcess(process.get(), STATUS_CONTROL_C_EXIT);  // in case the job would not have it
    wait_for_all(2000);
  }
  DWORD code = STATUS_CONTROL_C_EXIT;
  if (ends_within(0)) GetExitCodeProcess(process.get(), &code);
  return {static_cast<int>(code), windows::status_of(code).crash};
}

bool is_ended_from_outside(const ExitStatus& status) {
  return static_cast<DWORD>(status.code) == STATUS_CONTROL_C_EXIT;
}

}  // namespace clprobe::os
