#pragma once

#include "probe/kit.hpp"

namespace clprobe::probes::printing {

// What kernels are given to print.
inline constexpr cl_int sample = 42;

// Adds what all these probes need, and a link and advice if there are none.
void add_probe(Catalog& catalog, ProbeInfo info, decltype(Probe::body) body,
               decltype(Probe::sequel) sequel = nullptr);

// The plain case, which blocks every other probe that prints.
void add_control(Catalog& catalog);
// What each part of a format string does.
void add_formats(Catalog& catalog);
// Where, when and how often a kernel prints.
void add_uses(Catalog& catalog);
void add_other_origins(Catalog& catalog);

}  // namespace clprobe::probes::printing
