#include <cmath>

#include "catch.hpp"
#include "kernel_source/triggers.hpp"
#include "opencl/variables.hpp"
#include "probe/values.hpp"
#include "replay/difference.hpp"
#include "replay/inspector.hpp"

namespace clprobe::replay {
namespace {

kernel_source::Latitude latitude_with(const std::string& body, const std::string& before = "",
                                      const std::string& options = "") {
  const kernel_source::Outline outline(before + "\nkernel void k(global int* x) {" + body + "}",
                                       options);
  return latitude_of(outline, "k", options, false);
}

template <class T>
std::size_t mismatches_of(const std::vector<T>& ours, const std::vector<T>& theirs,
                          const kernel_source::Latitude& latitude) {
  const std::string before(ours.size() * sizeof(T), '\0');
  return mismatches_in({before, bytes_of(ours), bytes_of(theirs)},
                       {launch::DataType{element_type<T>()}, false, latitude})
      .count;
}

TEST_CASE("only what a kernel can reach gives it latitude") {
  const std::string helpers =
      "typedef float real; int f(int a) { return (real)a; } // double\n"
      "#define G(a) f(a)\n";
  CHECK_FALSE(latitude_with("*x = 0x1E;", helpers).rounds);
  CHECK(latitude_with("*x = G(1);", helpers).rounds);
  CHECK(latitude_with("*x = (T)1;", "", "-D T=double").rounds);
  CHECK(latitude_with("*x *= 1e3;").rounds);
}

TEST_CASE("atomics have an order only if the kernel looks at their steps") {
  CHECK_FALSE(latitude_with("atomic_inc(x); if (*x) atomic_max(x, 2);").has_any_order);
  for (const auto* body :
       {"x[atomic_inc(x)] = 1;", "int a = (int)atomic_inc(x);", "atomic_xchg(x, 1);"})
    CHECK(latitude_with(body).has_any_order);
}

TEST_CASE("what the driver chooses excuses any difference") {
  CHECK(latitude_with("*x = c[1] + E;", "constant int c[2] = {1, 2}; enum { E }; struct S;")
            .anything.empty());
  for (const auto* body : {"*x = get_sub_group_size();", "*x = get_local_size(0);",
                           "*x = native_sin(1.f);", "\n#ifdef cl_khr_fp64\n*x = 1;\n#endif\n"})
    CHECK_FALSE(latitude_with(body).anything.empty());
  CHECK_FALSE(latitude_with("*x = n++;", "global int n = 0;").anything.empty());
}

TEST_CASE("nudging changes literals and rounding functions, and nothing else") {
  CHECK(kernel_source::nudged("float sin(float); x = 3 / exp(y) /* 1.0 */;", 1.5) ==
        "float sin(float); x = 3 / (0x1.8p+0f * exp(y)) /* 1.0 */;");
  CHECK(kernel_source::nudged("x = 2.0f;", 2) == "x = 0x1.cp+1f;");
}

TEST_CASE("rounding and the order of atomics are no mismatch") {
  CHECK(mismatches_of<float>({1, NAN, 1e-7F, 2, 3, 1e-40F}, {1.00001F, -NAN, 0, 2, 3, 0},
                             {.rounds = true}) == 0);
  CHECK(mismatches_of<float>({1, NAN, 1e30F}, {1.01F, 0, 1e30F}, {.rounds = true}) == 2);
  CHECK(mismatches_of<cl_int>({1000000, 2}, {1000001, 2}, {.rounds = true}) == 1);
  CHECK(mismatches_of<cl_int>({1, 2}, {2, 1}, {.has_any_order = true}) == 0);
  CHECK(mismatches_of<cl_int>({1, 2}, {2, 1}, {}) == 2);
}

TEST_CASE("a complaint of Oclgrind keeps its lines") {
  CHECK(mistake_in("Invalid read of size 4\n\tAt line 7 (column 2) of a.h:\n")
            .value_or(Complained())
            .words == "a read out of bounds, at line 7 of a.h");
  CHECK_FALSE(mistake_in("1 warning generated."));
}

TEST_CASE("any jumble of tokens can be searched") {
  const auto pieces = text::words(
      "if else for while do ( ) { } [ ] ; , . hi barrier kernel struct "
      "float4 x \" /* \\ # define line 1 ## sin( atomic_inc( =");
  Random random(1);
  std::size_t found = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string source;
    for (auto left = random.bits() % 30; left > 0; --left)
      source += pieces[random.bits() % pieces.size()] + (random.bits() % 8 == 0 ? "\n" : " ");
    const kernel_source::Outline outline(source, "");
    latitude_of(outline, "x", "", true);
    found += constructs_in(outline).size();
    CHECK(kernel_source::nudged(source, 2).size() >= source.size());
  }
  CHECK(found > 0);
}

}  // namespace
}  // namespace clprobe::replay
