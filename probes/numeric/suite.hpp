#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "numeric/batch.hpp"
#include "probe/kit.hpp"

namespace clprobe::numeric {

// A form, and how to make its batch for a device. An empty batch is passed over.
struct Check {
  Form form;
  std::function<Batch(Fixture&, const Form&)> make_batch;
  // If the form gets this one wrong too, the fault is for another probe to report.
  std::function<Batch(Fixture&, const Form&)> make_control;
};
using CheckList = std::vector<Check>;

// An expression with no operands, and what it must give.
Check constant_check(const std::string& expression, const Type& type, const Answer& answer);

// An optional type that all the probes of a program use.
struct Feature {
  std::string extension;
  std::vector<Need> needs;
  std::string control;  // the probe that the others come after
};

struct SuiteContents;
struct SuiteKernel;

// Suites that are built together, as each program costs some compilers more than the code in it.
// Each is kept to about a second of a GPU's compiler, and code that crashes compilers has its own.
class SuiteProgram {
 public:
  SuiteProgram(Catalog& catalog, const std::string& name, Feature feature = {});

 private:
  friend class Suite;

  Source source_of(const std::string& name, SuiteKernel SuiteContents::*kernel) const;

  Catalog* catalog_;
  Feature feature_;
  std::shared_ptr<std::vector<std::shared_ptr<SuiteContents>>> suites_;
  Source source_;
  Source source_of_samples_;
};

// Probes that share one kernel, which chooses among their forms at run time.
class Suite {
 public:
  // The name becomes part of the kernel's.
  Suite(SuiteProgram program, const std::string& name);

  // Checks are listed only when they are needed. The largest error, in ulp, can be kept as a fact.
  void add(ProbeInfo info, const std::function<CheckList()>& list_checks,
           const std::string& error_fact = "");

 private:
  SuiteProgram program_;
  std::shared_ptr<SuiteContents> contents_;
};

}  // namespace clprobe::numeric
