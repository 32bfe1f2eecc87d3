#include "worker/serving.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "opencl/loader.hpp"
#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/native_path.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "worker/breadcrumb.hpp"
#include "worker/messages.hpp"
#include "worker/questioning.hpp"

namespace clprobe {
namespace {

// A driver comes by a relative path from where it was loaded, or from a variable, which may hold
// a list of paths or a compiler's options.
bool driver_may_need_this_folder() {
  auto paths = os::loaded_libraries();
  for (const auto& setting : os::environment()) {
    if (setting.starts_with("_=")) continue;  // the shell's name for clprobe itself
    const auto whole = setting.substr(setting.find('=') + 1);
    for (const auto path : text::split(whole, ':')) paths.emplace_back(path);
    auto value = text::replace_all(" " + whole, " -I", " ");
    std::replace_if(
        value.begin(), value.end(),
        [](char c) {
          return text::contains(":;,=\"", {&c, 1});
        },
        ' ');
    for (auto& word : text::words(value)) paths.push_back(std::move(word));
  }
  return std::any_of(paths.begin(), paths.end(), [](const std::string& path) {
    return !os::native(path).has_root_path() && os::exists(path);
  });
}

class Server {
 public:
  explicit Server(BuiltInProbes built_in) : make_catalog_(built_in) {}

  void serve() {
    std::string received;
    while (!exiting_) {
      if (auto request = take_request(received)) {
        std::visit([&](auto& each) { handle(each); }, *request);
      } else if (!channel_.receive(received)) {
        std::_Exit(1);
      }
    }
  }

 private:
  void reply(const Reply& message) const { channel_.send(encode(message)); }

  void handle(const Start& start) {
    folder_ = start.folder;
    breadcrumb_ = os::open_file(folder_ + worker_files::breadcrumb, "wb");
    std::setvbuf(breadcrumb_.get(), nullptr, _IONBF, 0);
    tracer_.listeners.expects = [this](std::optional<double> seconds) { reply(Progress{seconds}); };
    tracer_.listeners.moved = [this](const Position& now) {
      write_breadcrumb(breadcrumb_.get(), now);
    };
    Loaded loaded;
    tracer_.entering(loading_step);
    try {
      loader_.emplace(start.loader, start.libraries);
      loaded.loader_path = os::library_holding(loader_->function("clGetPlatformIDs"));
      // The loader would load them unasked, but then keep quiet about why one failed.
      for (const auto& library : start.is_cold ? text::Strings() : start.libraries) {
        loaded.driver_path =
            os::library_holding(os::Library(library).symbol("clGetExtensionFunctionAddress"));
      }
    } catch (const std::runtime_error& error) {
      (loader_ ? loaded.library_error : loaded.loader_error) = error.what();
    }
    tracer_.returned(loading_step);
    reply(loaded);
  }

  void handle(const Identify& /*identify*/) { reply(question_loader(loader_.value())); }

  void handle(const Discover& discover) {
    // Kept for good: releasing anything is one more chance for the driver to crash.
    reply(question_drivers(questioner_.emplace(loader_.value(), tracer_), tracer_, discover,
                           [&] { reply(Progress{}); }));
  }

  void handle(Open& open) {
    if (!catalog_) catalog_ = make_catalog_();
    tracer_.listeners.stepped = nullptr;
    if (runner_) runner_->shut_down();
    if (open.tracing) tracer_.listeners.stepped = [this](const trace::Step& step) { reply(step); };
    runner_.emplace(loader_.value(), tracer_, folder_, std::move(open.device), *catalog_);
    if (!open.is_cold) runner_->find_device();
    // A failing compiler may dump files where it stands.
    if (std::error_code ignored; !open.stays_in_folder && !driver_may_need_this_folder()) {
      std::filesystem::current_path(os::native(folder_), ignored);
    }
    reply(Progress{});
  }

  void handle(Job& job) {
    if (job.test) {
      if (job.test->program) last_program_ = job.test->program;
      job.test->program = last_program_;
    }
    // A sweep may take minutes, so the time-out applies to each of its cases.
    const auto* probe = catalog_.value().find(job.id);
    tracer_.listeners.began_case = [this, is_sweep = probe != nullptr && probe->deep] {
      if (is_sweep) reply(Progress{});
    };
    reply(runner_.value().run(job));
  }

  void handle(const Exit& /*exit*/) {
    if (runner_) runner_->shut_down();
    tracer_.entering(exiting_step);
    exiting_ = true;
  }

  os::ParentChannel channel_;
  BuiltInProbes make_catalog_;
  std::string folder_;
  os::File breadcrumb_;
  Tracer tracer_;
  std::optional<Loader> loader_;
  std::optional<Calls> questioner_;
  std::optional<Catalog> catalog_;
  std::optional<JobRunner> runner_;
  std::shared_ptr<const launch::TestProgram> last_program_;
  bool exiting_ = false;
};

}  // namespace

int serve_supervisor(BuiltInProbes built_in) {
  // Never destroyed: the driver's own exit handlers are what runs last.
  static auto* const server = new Server(built_in);
  server->serve();
  return 0;
}

}  // namespace clprobe
