#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "opencl/claims.hpp"
#include "probe/checks.hpp"
#include "probe/launch.hpp"
#include "probe/probe.hpp"
#include "probe/session.hpp"

namespace clprobe {

// How to build a probe's kernel this time.
struct BuildSettings {
  // What else to build into its program, for the probes that share it.
  text::Strings shared_parts;
  std::string shared_options;
  bool unoptimised = false;
};

// What a probe is written with: Calls for any OpenCL call, Checks for expectations, and here the
// steps that most probes share. It serves one thread of one run of a probe.
class Fixture final : public Checks {
 public:
  using Body = std::function<void(Fixture&)>;
  using IndexedBody = std::function<void(Fixture&, std::size_t index)>;

  // Runs the body on a new fixture, and releases what it has made unless it fails.
  static Observation run_probe(Session& session, const ProbeInfo& probe,
                               const BuildSettings& settings, const Body& body);

  // --- The device. The context and the queue are shared, so make your own to experiment.
  Claims claims() const { return Claims(session_.choice.info); }
  const Platform& platform() const { return session_.platform; }
  const Device& device() const { return session_.device; }
  // For a probe that starts cold, which has neither until then.
  void find_device() { session_.find_device(); }
  std::size_t platform_index() const { return session_.choice.platform_index; }
  const Context& context() { return session_.context(*this); }
  const Queue& queue() { return session_.queue(*this); }
  // A stranger to the first, and shared like it, since a context can take seconds to make.
  const Context& other_context() { return session_.other_context(*this); }
  Context new_context() { return session_.new_context(*this); }

  // --- Cases. Each is independent of the others, labels its failures, and can be skipped alone.
  // What a case creates must not be used after it.
  void in_case(const std::string& label, const std::function<void()>& body);
  // For a race. It runs every round, and its failure says how many have failed.
  void in_rounds(std::size_t count, const std::function<void()>& round);
  // For an action that hangs some drivers, and otherwise takes at most this long. It is given only
  // that time, and a small part of the time-out.
  void within(double seconds, const std::function<void()>& action);

  // --- Threads, processes and devices. A probe that uses these has no reproducer.
  // Starts the bodies at one moment, and waits for them. Each gets a fixture of its own, whose
  // failure is the probe's. All may use each other's objects.
  void in_threads(std::size_t count, const IndexedBody& body);
  // Runs the body in a forked child, of which nothing but a failure comes back.
  void in_child(const std::function<void()>& body);
  // For another device or a sub-device, in a context that holds it.
  void on_device(const Device& other, const Context& home, const Body& body);

  // --- Programs. A build that fails ends the probe, with the log.
  // The probe's declared program: the one that it shares if that builds, and else its own.
  Program program();
  // The probe's declared kernel, or one of its parts, from that program.
  Kernel kernel(const std::string& name = "");
  // None if the probe is run alone, or if the program that it shares does not build.
  std::optional<Program> shared_program();
  // For a check that another probe's code or options could upset, such as one of the build log.
  // If it fails with a shared program it is run again without, and only that counts.
  void shared_or_alone(const std::function<void()>& check);
  // The probe's declared source, cut down to its own parts.
  std::string source() const { return probe_.kernel.text(); }
  std::string declared_options(const std::string& further = "") const;
  // The argument that makes a kernel take the probe's own case, or the one named.
  cl_int choice(const std::string& section = "") const {
    return probe_.kernel.source.choice_of(section.empty() ? probe_.kernel.parts
                                                          : text::Strings{section});
  }
  Program program_from(std::string_view source, Caching caching = Caching::allowed);
  Program build(std::string_view source, const std::string& options = "",
                Caching caching = Caching::allowed);
  // The same, but the worker keeps the program for later probes.
  Program build_once(const std::string& source, const std::string& options,
                     Caching caching = Caching::allowed);
  // For a program that is built in another way. `make` gets the options that this job adds.
  Program kept_program(const std::string& key,
                       const std::function<Program(const std::string& job_options)>& make);
  // These pass the options exactly as given. try_build() attaches the log to the result.
  void build(const Program& program, const std::string& options = "");
  Status try_build(const Program& program, const std::string& options);
  Text build_log(const Program& program);
  Kernel kernel(const Program& program, const std::string& name);
  Host<unsigned char> binary(const Program& program);
  // Creates a program from a binary, and builds it.
  Program load(const Host<unsigned char>& binary);

  // --- Data. Outputs start poisoned.
  template <class T>
  Buffer<T> buffer(const std::vector<T>& values) {
    return {guarded_buffer(element_type<T>(), values.size(), bytes_of(values)), values.size()};
  }
  template <class T>
  Buffer<T> output(std::size_t count) {
    return {guarded_buffer(element_type<T>(), count, {}), count};
  }
  template <class T>
  Host<T> read(const Buffer<T>& from) {
    return {read_guarded(from, element_type<T>(), from.count), 0, from.count};
  }
  // The untyped forms of the above.
  Memory guarded_buffer(const ElementType& type, std::size_t count, std::string_view start);
  Span read_guarded(const Memory& from, const ElementType& type, std::size_t count);

  // --- Launches.
  // The largest one-dimensional group that the driver claims for this kernel. It can be 1.
  std::size_t group_limit(const Kernel& kernel);
  // Whether the driver claims that the kernel can run in such groups.
  bool fits(const Kernel& kernel, const Extent& group);
  void set_arguments(const Kernel& kernel, const std::vector<Argument>& arguments);
  // Launches and waits. It skips the case if the group does not fit.
  void run(const Kernel& kernel, const Range& range, const std::vector<Argument>& arguments = {});
  // Launches whatever the claims are, and waits if the launch is accepted.
  Status try_run(const Kernel& kernel, const Range& range,
                 const std::vector<Argument>& arguments = {});

  // --- The world outside.
  // All that the process writes to stdout meanwhile, followed by all that it writes to stderr.
  Text printed_by(const std::function<void()>& action);
  // Writes a file under a scratch folder. In build options, "$SCRATCH" stands for that folder.
  void scratch_file(const std::string& relative_path, const std::string& content);
  // Options for a direct call, such as clCompileProgram, with "$SCRATCH" filled in.
  Text options(const std::string& with_scratch);
  // Gives the bytes to the probe's sequel.
  void hand_over(const Span& bytes);

 private:
  Fixture(Session& session, const ProbeInfo& probe, const BuildSettings& settings);
  void with_helpers(Session& session, std::size_t count, const IndexedBody& body);
  void guarded(const Body& body);
  void tidy_up(std::size_t variables_before);
  std::string with_job_options(const std::string& options) const;
  void call_build(const Program& program, const std::string& with_scratch, Status* status);
  Status enqueue(const Kernel& kernel, const Range& range, bool must_succeed);
  std::size_t guards_after(const ElementType& type, std::size_t count) const;
  std::size_t kernel_limit(const Kernel& kernel);
  Text text_from_helper(const char* helper, const std::vector<Operand>& arguments,
                        const std::string& content, const char* stem);

  Session& session_;
  const ProbeInfo& probe_;
  const BuildSettings& settings_;
  // So that a reproducer loads a binary with the size that it has at run time.
  std::map<trace::VariableId, Host<std::size_t>> binary_sizes_;
  bool may_share_;
  std::string last_skip_;
};

}  // namespace clprobe
