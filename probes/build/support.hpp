#pragma once

#include "probe/kit.hpp"

// What the probes of building, extensions and binaries have in common.
namespace clprobe::probes {

// Runs one work-item of a kernel whose only argument is its output.
Host<cl_int> reported_by(Fixture& test, const Kernel& kernel, std::size_t count = 1);
// The same for the program's kernel "report", which is then released so that it can be rebuilt.
Host<cl_int> reported_by(Fixture& test, const Program& program, std::size_t count = 1);

// Options as a summary shows them.
std::string quoted_options(const std::string& options);
// Builds the probe's source with exactly these options, and expects that to succeed.
Program expect_builds(Fixture& test, const std::string& options,
                      Caching caching = Caching::allowed);
// `what` completes "... is refused".
void expect_builds(Fixture& test, const Program& program, const std::string& options,
                   const std::string& what);
// Either its creation or its build may be what refuses a program.
void expect_program_refused(Fixture& test, const Tried<Program>& created, const std::string& what);
// Gives `check` the program that the probe shares. If that does not build or fails the check, it
// gets the probe's own source, built with exactly these options, and only that counts.
void check_build(Fixture& test, const std::string& options,
                 const std::function<void(const Program&)>& check,
                 Caching caching = Caching::allowed);
// For ProbeInfo::diagnose. A wrong macro is not worth trying again without the optimiser.
void blame_the_preprocessor(Failure& failure);

struct Objection {
  std::string words;
  std::string mark;  // by which a reproducer finds it in the log
};
// A diagnostic that objects to `name`: it names it, quotes it, or points at the line of the pragma
// that holds it. A log may well repeat the options, or warn of other things.
std::optional<Objection> objection_to(std::string_view log, const std::string& name,
                                      std::size_t directive_line = 0);
// `subject` completes "... draws a warning".
void expect_no_objection(Fixture& test, const Program& program, const std::string& name,
                         const std::string& subject, std::size_t directive_line = 0);

// `expected` is a constant such as NAMED(CL_BUILD_SUCCESS).
void expect_build_status(Fixture& test, const Program& program, Named expected,
                         const std::string& when);

inline constexpr Version selectable_languages[] = {110, 120, 200, 300, 310};

Need lacking(const Need& need);
// Exactly this version of the language, where needs::opencl_c() takes any later one too.
Need c_version_listed(Version number);
// "-cl-std=CL1.2", and "cl1-2" for an id.
std::string standard_option(Version number);
std::string standard_id(Version number);

// The program's callback counts its calls in the number that it is given.
using BuildNotifier = void(CL_CALLBACK*)(cl_program, void*);
Callback<BuildNotifier> counting_callback();
void expect_one_callback(Fixture& test, const Program& program, const Host<cl_int>& calls);

}  // namespace clprobe::probes
