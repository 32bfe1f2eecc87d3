#include "probe/source.hpp"

#include "catch.hpp"

using namespace clprobe;

TEST_CASE("a source is cut down to the common text and the parts asked for") {
  const Source source("two kernels", [] {
    return "typedef TYPE T;\n"
           "// About first.\n"
           "kernel void first(global T* out) { *out = 1; }\n"
           "kernel void second(global T* out) {\n"
           "  //@ a b\n"
           "  out[0] = 2;\n"
           "  //@ c\n"
           "  out[1] = 3;\n"
           "  //@ end\n"
           "}\n";
  });
  CHECK(source.with_parts({"first"}) ==
        "typedef TYPE T;\n// About first.\nkernel void first(global T* out) { *out = 1; }\n");
  CHECK(source.replacing({{"TYPE", "int"}}).with_parts({"second", "b"}) ==
        "typedef int T;\nkernel void second(global T* out) {\n  out[0] = 2;\n}\n");
  CHECK(source.whole() == source.with_parts({"first", "second", "a", "c"}));
  CHECK(source.replacing({{"TYPE", "int"}}).name() != source.replacing({{"TYPE", "uint"}}).name());
}

TEST_CASE("the cases of each function are numbered, whichever of them are built") {
  const Source source("choices", [] {
    return "kernel void one(int choice) {\n//@ case a\nf();\n//@ case b\ng();\n"
           "//@ case a\nh();\n//@ end\n}\n"
           "kernel void two(int choice) {\n//@ case c\nf();\n//@ end\n}\n";
  });
  CHECK(source.with_parts({"one", "b"}) ==
        "kernel void one(int choice) {\n if (choice == 1) {\n  g();\n }\n}\n");
  CHECK(text::count(source.with_parts({"one", "a"}), "choice == 0") == 2);
  CHECK(source.choice_of({"one", "b"}) == 1);
  CHECK(source.choice_of({"c"}) == 0);
  CHECK_THROWS_AS(source.choice_of({"d"}), std::logic_error);
}

TEST_CASE("a verbatim source keeps every byte") {
  const std::string content = "//@ a\r\nkernel void k() {}";
  CHECK(Source::verbatim("mine", content).with_parts({"b"}) == content);
}
