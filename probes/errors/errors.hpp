#pragma once

#include "steps.hpp"

namespace clprobe::probes::errors {

// A mistake that the specification names an error code for. Choose one that stays harmless if the
// driver accepts it.
struct Mistake {
  const char* id;  // after "errors."
  const char* function;
  const char* what;  // completes "the function refuses ..."
  std::vector<cl_int> codes;
  // Makes the call, with the mistake or, as the control, without it.
  Status (*call)(Fixture& test, bool wrong);
  std::vector<Need> needs;
  text::Strings after;
};

void add_mistakes(Catalog& catalog, const std::vector<Mistake>& mistakes,
                  const KernelSpec& kernel = {});

template <class Pointer, class T>
Parameter<Pointer> null_if(bool wrong, const T& value) {
  return wrong ? Parameter<Pointer>(nullptr) : Parameter<Pointer>(value);
}

// The test's own context, or a stranger to it.
Context foreign_if(Fixture& test, bool wrong);

void add_memory_mistakes(Catalog& catalog);
void add_kernel_mistakes(Catalog& catalog);
void add_object_mistakes(Catalog& catalog);

}  // namespace clprobe::probes::errors
