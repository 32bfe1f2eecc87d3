#include "os/process.hpp"
#include "os/windows.hpp"
// These need windows.h.
#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>

namespace clprobe::os {
namespace {

using windows::Handle;

constexpr DWORD chunk_size = 65536;
constexpr const char* cannot_start = "cannot start a worker";

std::atomic<bool> interrupt_seen{false};
HANDLE channel_to_parent = nullptr;

Handle open_for_child(const std::wstring& path, DWORD access, DWORD disposition) {
  SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
  return windows::owned(
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  &inheritable, disposition, 0, nullptr),
      cannot_start);
}

// Closing it, which Windows does when this process ends in any way, ends all its processes.
Handle make_job() {
  auto job = windows::owned(CreateJobObjectW(nullptr, nullptr), cannot_start);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

// The child inherits these three streams and nothing else, and is in the job before it runs.
Handle spawn(const ProcessSpec& spec, std::array<HANDLE, 3> streams, HANDLE job) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                       .dwFlags = STARTF_USESTDHANDLES,
                                       .hStdInput = streams[0],
                                       .hStdOutput = streams[1],
                                       .hStdError = streams[2]}};
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            streams.data(), sizeof streams, nullptr, nullptr);

  auto command = L'"' + windows::wide(spec.executable) + L'"';
  for (const auto& argument : spec.arguments) command += L" \"" + windows::wide(argument) + L'"';
  PROCESS_INFORMATION child{};
  const auto started = CreateProcessW(
      windows::wide(spec.executable).c_str(), command.data(), nullptr, nullptr, TRUE,
      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
      windows::environment_block(spec.environment).data(), nullptr, &start.StartupInfo, &child);
  const auto error = windows::last_error(cannot_start);
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (started == 0) throw std::system_error(error);
  AssignProcessToJobObject(job, child.hProcess);
  ResumeThread(Handle(child.hThread).get());
  return Handle(child.hProcess);
}

// One read or write that goes on in the background.
struct Transfer {
  Handle event = windows::owned(CreateEventW(nullptr, TRUE, FALSE, nullptr), cannot_start);
  OVERLAPPED overlapped{.hEvent = event.get()};
  std::string bytes;
  bool under_way = false;

  void note_start(BOOL done) { under_way = done != 0 || GetLastError() == ERROR_IO_PENDING; }
  // The bytes that it has moved, if it has just ended.
  std::string_view finish(HANDLE pipe, bool wait = false) {
    DWORD moved = 0;
    if (!under_way) return {};
    under_way = GetOverlappedResult(pipe, &overlapped, &moved, wait) == 0 &&
                GetLastError() == ERROR_IO_INCOMPLETE;
    return {bytes.data(), moved};
  }
};

}  // namespace

std::wstring windows::environment_block(const std::vector<EnvironmentChange>& changes) {
  auto entries = windows::environment();
  for (const auto& change : changes) {
    const auto prefix = windows::wide(change.name + "=");
    std::erase_if(entries, [&](const std::wstring& entry) {
      return _wcsnicmp(entry.c_str(), prefix.c_str(), prefix.size()) == 0;
    });
    if (change.value) entries.push_back(prefix + windows::wide(*change.value));
  }
  std::wstring block;
  for (const auto& entry : entries) block += entry + L'\0';
  return block + L'\0';
}

ExitStatus windows::status_of(DWORD code) {
  constexpr std::array<std::pair<DWORD, const char*>, 16> names{{
      {0x80000002, "misaligned data"},
      {0x80000003, "breakpoint"},
      {0xC0000005, "access violation"},
      {0xC0000006, "page could not be read"},
      {0xC0000017, "out of memory"},
      {0xC000001D, "illegal instruction"},
      {0xC000008E, "float division by zero"},
      {0xC0000094, "integer division by zero"},
      {0xC0000095, "integer overflow"},
      {0xC0000096, "privileged instruction"},
      {0xC00000FD, "stack overflow"},
      {0xC000013A, "interrupted"},
      {0xC0000374, "heap corruption"},
      {0xC0000409, "abort or stack buffer overrun"},
      {0xE06D7363, "uncaught C++ exception"},
      {0x40000015, "abort"},
  }};
  std::array<char, 16> number{};
  std::snprintf(number.data(), number.size(), "0x%08lX", code);
  for (const auto& [known, name] : names) {
    if (known == code) return {.crash = std::string(name) + ", " + number.data()};
  }
  const bool is_error_status = code >> 28U == 0xC;
  return is_error_status ? ExitStatus{.crash = number.data()}
                         : ExitStatus{.code = static_cast<int>(code)};
}

struct ChildProcess::State {
  Handle job = make_job();
  Handle pipe;
  std::array<Handle, 2> outputs;
  Handle process;
  Transfer reading;
  Transfer writing;
  std::string unsent;
};

// The channel reaches the child as its standard input.
ChildProcess::ChildProcess(const ProcessSpec& spec) : state_(std::make_unique<State>()) {
  auto& state = *state_;
  const auto name = L"\\\\.\\pipe\\clprobe-" + std::to_wstring(GetCurrentProcessId()) + L'-' +
                    std::to_wstring(std::random_device()());
  state.pipe = windows::owned(
      CreateNamedPipeW(name.c_str(),
                       PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                       PIPE_REJECT_REMOTE_CLIENTS, 1, chunk_size, chunk_size, 0, nullptr),
      cannot_start);
  const auto channel = open_for_child(name, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
  state.outputs = {open_for_child(windows::wide(spec.stdout_file), GENERIC_WRITE, CREATE_ALWAYS),
                   open_for_child(windows::wide(spec.stderr_file), GENERIC_WRITE, CREATE_ALWAYS)};
  state.process =
      spawn(spec, {channel.get(), state.outputs[0].get(), state.outputs[1].get()}, state.job.get());
  state.reading.bytes.resize(chunk_size);
}

ChildProcess::~ChildProcess() {
  auto& state = *state_;
  TerminateJobObject(state.job.get(), 1);
  TerminateProcess(state.process.get(), 1);  // in case the job would not have it
  // A process that is stuck inside a kernel driver may never die.
  WaitForSingleObject(state.process.get(), 2000);
  CancelIoEx(state.pipe.get(), nullptr);
  for (auto* transfer : {&state.reading, &state.writing}) transfer->finish(state.pipe.get(), true);
}

void ChildProcess::send(std::string_view bytes) { state_->unsent += bytes; }

std::optional<ExitStatus> ChildProcess::receive(std::string& bytes,
                                                std::chrono::milliseconds patience) {
  auto& [job, pipe, outputs, process, reading, writing, unsent] = *state_;
  writing.finish(pipe.get());
  if (!writing.under_way && !unsent.empty()) {
    writing.bytes = std::exchange(unsent, {});
    writing.note_start(WriteFile(pipe.get(), writing.bytes.data(),
                                 static_cast<DWORD>(writing.bytes.size()), nullptr,
                                 &writing.overlapped));
  }
  if (!reading.under_way) {
    reading.note_start(
        ReadFile(pipe.get(), reading.bytes.data(), chunk_size, nullptr, &reading.overlapped));
  }
  const std::array watched{process.get(), reading.event.get()};
  const bool has_ended =
      WaitForMultipleObjects(reading.under_way ? 2 : 1, watched.data(), FALSE,
                             static_cast<DWORD>(patience.count())) == WAIT_OBJECT_0;
  const auto got = reading.finish(pipe.get());
  bytes += got;
  DWORD code = 0;
  if (!got.empty() || !has_ended || GetExitCodeProcess(process.get(), &code) == 0) return {};
  return windows::status_of(code);
}

// The child shares these handles' positions.
void ChildProcess::empty_output() {
  for (const auto& file : state_->outputs) {
    SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
    SetEndOfFile(file.get());
  }
}

ParentChannel::ParentChannel() {
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(input) != FILE_TYPE_PIPE ||
      DuplicateHandle(GetCurrentProcess(), input, GetCurrentProcess(), &channel_to_parent, 0, FALSE,
                      DUPLICATE_SAME_ACCESS) == 0) {
    throw std::runtime_error("only clprobe itself starts workers");
  }
  _dup2(_open("NUL", _O_RDONLY), 0);
  SetStdHandle(STD_INPUT_HANDLE, reinterpret_cast<HANDLE>(_get_osfhandle(0)));
  // Ctrl-C reaches every process of a console, but is the parent's business.
  SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
  });
}

void ParentChannel::send(std::string_view bytes) const {
  DWORD sent = 0;
  if (WriteFile(channel_to_parent, bytes.data(), static_cast<DWORD>(bytes.size()), &sent,
                nullptr) == 0) {
    TerminateProcess(GetCurrentProcess(), 1);
  }
}

bool ParentChannel::receive(std::string& bytes) const {
  std::array<char, chunk_size> chunk;
  DWORD got = 0;
  if (ReadFile(channel_to_parent, chunk.data(), chunk_size, &got, nullptr) == 0) return false;
  bytes.append(chunk.data(), got);
  return true;
}

std::string own_executable() {
  std::wstring path(windows::longest_text, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), windows::longest_text));
  return windows::narrow(path);
}

void catch_interrupts() {
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        interrupt_seen = true;
        return TRUE;
      },
      TRUE);
}

bool interrupted() { return interrupt_seen; }
void forget_interrupt() { interrupt_seen = false; }

}  // namespace clprobe::os
