#include "catch.hpp"
#include "reduce/bounding.hpp"
#include "reduce/cuts.hpp"
#include "reduce/doubts.hpp"
#include "reduce/layout.hpp"
#include "reduce/macros.hpp"
#include "reduce/patch.hpp"
#include "reduce/rewrites.hpp"
#include "reduce/sharing.hpp"
#include "reduce/unused.hpp"

namespace clprobe::reduce {
namespace {

Candidate launched(std::string_view source, std::size_t arguments = 1) {
  Candidate candidate{new_tokens(source), {}, launch::Launch{.kernel = "k"}};
  for (std::size_t i = 0; i < arguments; ++i) {
    candidate.launch.value().arguments.push_back({i, launch::TestArgument::Kind::buffer});
    candidate.origins.push_back(i);
  }
  return candidate;
}

std::string tidy(std::string_view source) { return laid_out(new_tokens(source)); }

// What each cut makes of the body of a kernel.
text::Strings results_of(Cuts (*cuts_of)(const Candidate&), const std::string& source) {
  const auto candidate = launched(source);
  text::Strings all;
  for (const auto& cut : cuts_of(candidate)) {
    auto tokens = candidate.tokens;
    REQUIRE(make_splices(tokens, cut.splices));
    all.push_back(laid_out(tokens));
  }
  return all;
}

std::string kernel_with(const std::string& body) {
  return tidy("kernel void k(global int* p) {" + body + "}");
}

TEST_CASE("a reduced kernel is laid out as a person would write it") {
  const std::string written = R"(typedef struct {
  int a;
  float4 b[2];
} Pair;
constant int table[2] = {1, -2};
kernel void k(global const Pair* in, global int* out) {
  int a = -in->a, b = (int)in[0].b[1].x * -a;
  for (int i = 0; i < 4; i++) {
    if (a >= b && !(b & 1)) {
      *out <<= a ? b : ~a;
    } else if (--a) continue;
    else break;
  }
  switch (a) {
    case 1:
      a++;
    default:
      break;
  }
#pragma unroll
  do {
    a = - -a;
  } while (a++ < *(global int*)&out[1]);
}
)";
  std::string squeezed;
  for (const auto& token : new_tokens(written))
    squeezed.append(token.text).append(is_directive(token) ? "\n" : "  ");
  CHECK(tidy(text::replace_all(squeezed, "#", "\n#")) == written);

  std::string sum = "*p = 1";
  for (int i = 0; i < 60; ++i) sum += " + p[1]";
  const auto long_one = kernel_with(sum + ";");
  for (const auto line : text::lines(long_one)) CHECK(line.size() <= 100);
}

TEST_CASE("macros are inlined with their arguments, in the meaning that they have there") {
  auto candidate = launched(R"(
#define WIDTH 4
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define make(x...) ((JOIN(int, WIDTH))(x))
#define other make
#define N 1
kernel void k(global int* p) { p[N] = other(1, 2, max(3, 4), N).x;
#undef N
#define N 2
p[N] = 0; })");
  candidate.tokens = with_macros_inlined(candidate.tokens);
  auto source = laid_out(candidate.tokens);
  CHECK(text::contains(source, "p[1] = ((int4)(1, 2, max(3, 4), 1)).x;"));
  CHECK(text::contains(source, "p[2] = 0;"));
  remove_unused_definitions(candidate);
  CHECK(!text::contains(laid_out(candidate.tokens), "JOIN"));
}

TEST_CASE("what nothing reads goes, with the arguments that only it has used") {
  auto candidate = launched(R"(
typedef int Unused;
int twice(int x, int ignored) { return 2 * x; }
int never(void) { return 1; }
kernel void k(global int* in, global int* p) {
  int a = in[0], kept = 3, b = a + never();
  for (int i = 0; i < 4; ++i) { if (i) b += i; }
  *p = twice(kept, a);
})",
                            2);
  remove_unused(candidate);
  CHECK(laid_out(candidate.tokens) == tidy(R"(
int twice(int x) { return 2 * x; }
kernel void k(global int* p) { int kept = 3; *p = twice(kept); })"));
  CHECK(candidate.origins == std::vector<std::size_t>{1});
  CHECK(candidate.launch.value().arguments.at(0).index == 0);
}

TEST_CASE("cuts keep what the rest of the kernel needs") {
  const auto statements = results_of(
      statement_cuts, kernel_with("int a = 1; p[1] = 2; for (int i = 0; i < 2; ++i) p[i] = a;"));
  CHECK(text::has(statements, kernel_with("int a = 1; p[1] = 2; { int i = 0; p[i] = a; }")));
  for (const auto& one : statements)
    CHECK((text::contains(one, "int a") || !text::contains(one, "= a")));

  const auto expressions =
      results_of(expression_cuts, kernel_with("*(p + 1) = 3 * max(p[0] + 1, 2) / (p[2] | 1);"));
  CHECK(text::has(expressions, kernel_with("*(p + 1) = 3 * (p[0] + 1) / (p[2] | 1);")));
  for (const auto& one : expressions) {
    CHECK(text::contains(one, "*(p"));
    CHECK((!text::contains(one, "/") || text::matches_any({"*/ (p[2] | 1);*", "*/ 1;*"}, one)));
  }

  const std::string helper = "int f(int x) { int y = x * x; return y; }";
  CHECK(text::has(results_of(inlining_cuts, helper + kernel_with("*p = f(p[1] + 1);")),
                  tidy(helper + kernel_with("int y = (p[1] + 1) * (p[1] + 1); *p = (y);"))));
}

TEST_CASE("a cut whose tokens have gone does nothing") {
  const auto candidate = launched(kernel_with("*p = p[1] + p[2];"));
  const auto cuts = expression_cuts(candidate);
  auto tokens = candidate.tokens;
  REQUIRE(make_splices(tokens, cuts.front().splices));
  for (const auto& cut : cuts) CHECK(!make_splices(tokens, cut.splices));
  CHECK(laid_out(tokens) == kernel_with("*p = 1;"));
}

TEST_CASE("no text makes the cuts fail") {
  const auto whole = new_tokens(R"(struct S { int a; }; typedef int T;
#define M(x) x
int f(int x) { switch (x) { case 1: return M(2); } do x--; while (x); return x ? 1 : 2; }
kernel void k(global int* p) { a: for (int i = 0, j[2] = {1}; ; ) if (f(*p)) goto a; else (T)p[0]++; })");
  for (std::size_t lost = 0; lost < whole.size(); ++lost) {
    auto candidate = launched("");
    candidate.tokens = whole;
    candidate.tokens.erase(candidate.tokens.begin() + static_cast<std::ptrdiff_t>(lost));
    for (const auto cuts_of :
         {macro_cuts, statement_cuts, inlining_cuts, declaration_cuts, leaf_cuts})
      CHECK_NOTHROW(cuts_of(candidate));
    CHECK(new_tokens(laid_out(candidate.tokens)).size() == whole.size() - 1);
    CHECK_NOTHROW(bounded(candidate, {1}));
    CHECK_NOTHROW(remove_unused(candidate));
  }
}

TEST_CASE("each loop and each goto is bounded, also in a helper") {
  const auto changed = bounded(launched(R"(
void spin(void) { while (1); }
kernel void k(global int* p) { a: for (;;) spin(); goto a; })"),
                               {9})
                           .value();
  const auto source = laid_out(changed.tokens);
  CHECK(text::count(source, "<= 9u") == 3);
  CHECK(text::count(source, "__global uint* clprobe_broken)") == 2);
  CHECK(text::contains(source, "spin(clprobe_broken)"));
  CHECK(changed.launch.value().arguments.size() == 2);
  CHECK(!bounded(launched("#define SPIN while (1)\nkernel void k(global int* p) { SPIN; }"), {9}));
}

TEST_CASE("on a GPU each access is checked, and what cannot be checked is not run") {
  const auto changed = bounded(launched(R"(
int get(int* own, global int* p) { return *own + p[1] + vload2(1, p).x; }
kernel void k(global int* p) { int a[2][2]; atomic_add(&p[2], a[0][1] + get(&a[1][0], p)); })"),
                               {9, true});
  const auto source = laid_out(changed.value().tokens);
  for (const auto* access : {"*CLPROBE_CHECKED((own) + 0, 1)", "CLPROBE_CHECKED(&(p[1]), 1)",
                             "vload2(0, CLPROBE_CHECKED((1) * 2 + (p), 2))",
                             "CLPROBE_CHECKED((&p[2]) + 0, 1)", "CLPROBE_CHECKED(&(a[0][1]), 1)"})
    CHECK(text::contains(text::join(text::words(source), ""), text::replace_all(access, " ", "")));
  CHECK(!bounded(launched("kernel void k(global int* p) { async_work_group_copy(p, p, 1, 0); }"),
                 {9, true}));
}

TEST_CASE("barriers are counted for each work-item, and not waited at") {
  auto candidate = launched(kernel_with("if (*p) return; barrier(1);"));
  candidate.launch.value().local = {2};
  const auto source = laid_out(bounded(candidate, {9, false, true}).value().tokens);
  CHECK(text::contains(source, "(clprobe_count(clprobe_broken, "));
  CHECK(!text::contains(source, "barrier("));
  std::vector<std::uint32_t> control(128 + 1024);
  control[130] = control[131] = 7;
  CHECK(!have_parted(bytes_of(control), candidate.launch.value()));
  control[133] = 7;
  CHECK(have_parted(bytes_of(control), candidate.launch.value()));
  CHECK(!has_broken_bounds(bytes_of(control)));
}

TEST_CASE("no cut leaves an array without elements, and the text's own doubts are named") {
  for (const auto cuts_of : {expression_cuts, leaf_cuts}) {
    for (const auto& one : results_of(cuts_of, kernel_with("int a[4 - 2][8]; *p = a[1][1];")))
      CHECK(doubts_in(launched(one)).empty());
  }
  CHECK(doubts_in(launched(kernel_with("local int a[2][0];"))) ==
        text::Strings{"'a' has no elements."});
  CHECK(
      doubts_in(launched("int f(int x) { if (x) return 1; }\n"
                         "int g(int x) { if (x) { return 1; } else return 2; } void h(void) {}")) ==
      text::Strings{"'f' may end without returning a value."});
}

TEST_CASE("candidates share a program under names of their own") {
  const std::string helper = "typedef struct S { int n; } T; int f(T t) { return t.n; }";
  const auto first = launched(helper + kernel_with("*p = 1;"));
  const auto second = launched(helper + kernel_with("*p = 2;"));
  const auto shared = shared_source_of({&first, &second, &first});
  CHECK(shared.kernels == text::Strings{"k_copy0", "k_copy1", "k_copy0"});
  CHECK(text::contains(shared.text, "struct S_copy1 {"));
  CHECK(text::contains(shared.text, "int f_copy1(T_copy1 t) {\n  return t.n;"));
  CHECK(shared_source_of({&first, &first}).text == laid_out(first.tokens));
  CHECK(!terms_of_sharing(launched("#define N 1\n")));
  CHECK(terms_of_sharing(launched("#pragma OPENCL FP_CONTRACT OFF\n")) != terms_of_sharing(first));
}

// The file with all rewrites of one kind.
std::string with_all(Rewrite::Kind kind, const std::string& file) {
  const auto all = rewrites_of({file, "", lines_of(kernel_source::tokens_of(file))});
  Rewrites some;
  for (const auto& one : all) {
    if (one.kind == kind) some.push_back(&one);
  }
  return rewritten(file, some).whole();
}

TEST_CASE("rewrites nest, reach into macros, and hide no name of the user's") {
  CHECK(with_all(Rewrite::Kind::expression, "int f(int apart) { return apart + 1; }") ==
        "int f(int apart) { return ({ volatile __typeof__(apart + 1) apart_ = apart + 1; apart_; "
        "}); }");
  const auto spelled =
      with_all(Rewrite::Kind::spelling, "// f\nint f(int x_) { return min(min(x_, 2), 3); }");
  CHECK(spelled.starts_with("// f\n#define min_by_hand__(a, b) ({"));
  CHECK(spelled.ends_with("})\nint f(int x_) { return min_by_hand__(min_by_hand__(x_, 2), 3); }"));
  CHECK(text::count(spelled, "#define") == 1);
  CHECK(
      unified_diff("f", "a\nb\nc\nd\ne\nf\ng\nh\ni\n", {"a\nb\nc\nd\ne\nf\ng\nh\nI\n", "x\ny\n"}) ==
      "--- f\t\n+++ f\t\n@@ -1,4 +1,6 @@\n+x\n+y\n a\n b\n c\n d\n@@ -6,4 +8,4 @@\n f\n g\n "
      "h\n-i\n+I\n");
  CHECK(with_all(Rewrite::Kind::no_fence, "#define FENCE mem_fence(1)\n") ==
        "#define FENCE (void)(1)\n");
}

TEST_CASE("rewrites know the lines that the fault needs, and leave dead branches alone") {
  const std::string file =
      "kernel void k(global int* p) {\r\n  int a = 1;\r\n#if 0\r\n  int dead;\r\n#endif\r\n"
      "  int b = 2;\r\n}";
  const auto rewrites = rewrites_of(
      {file, "k.cl", {{"k.cl", 1}, {"k.cl", 2}, {"k.cl", 6}, {"k.cl", 7}}, {{"k.cl", 6}}});
  const auto first =
      std::find_if(rewrites.begin(), rewrites.end(), std::mem_fn(&Rewrite::is_suspect));
  CHECK(first->description == "make 'b' volatile");
  CHECK(unified_diff("k.cl", file, rewritten(file, {&*first})) ==
        "--- k.cl\t\n+++ k.cl\t\n@@ -3,5 +3,5 @@\n #if 0\r\n   int dead;\r\n #endif\r\n"
        "-  int b = 2;\r\n+  volatile int b = 2;\r\n }\n\\ No newline at end of file\n");
  for (const auto& one : rewrites)
    CHECK(text::contains(rewritten(file, {&one}).text, "\n  int dead;"));
}

}  // namespace
}  // namespace clprobe::reduce
