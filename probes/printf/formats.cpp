// Conversions, flags, lengths and vectors. No expected number depends on how a tie is rounded.
#include "format_program.hpp"

namespace clprobe::probes::printing {
namespace {

constexpr const char* plain_advice = "Print without flags, and lay the numbers out on the host.";
constexpr const char* bits_advice = "Print the number's bits with %x, or print it on the host.";
constexpr const char* vector_advice = "Print the vector's components one by one.";

void add_text(FormatProgram& program) {
  program.add({.id = "printf.string-literal",
               .summary = "a format with no arguments is printed",
               .advice = R"(Pass the text as an argument: printf("%s", "text\n").)",
               .fact = "printf"},
              {{"text", "", "text"}}, {{"%s", R"("text")", "text"}});
  program.add({.id = "printf.string-argument",
               .summary = "%s prints a string literal",
               .advice = R"(Put the text in the format itself: printf("text\n").)",
               .fact = "printf"},
              {{"%s", R"("text")", "text"}, {"%s and %s", R"("one", "two")", "one and two"}});
  program.add({.id = "printf.string-argument.empty",
               .summary = "%s prints nothing for an empty string",
               .advice = "Do not pass an empty string to %s.",
               .after = {"printf.string-argument"}},
              {{"%s", R"("")", ""}, {"%s%d", R"("", 7)", "7"}});
  program.add({.id = "printf.string-argument.percent",
               .summary = "a % within the argument of %s is plain text",
               .advice = "Print a percent sign with %c.",
               .after = {"printf.string-argument"}},
              {{"%s %d", R"("5%d 9%%", 7)", "5%d 9%% 7"}});
  program.add({.id = "printf.string-width",
               .summary = "%s pads to its width, and cuts to its precision",
               .advice = "Pad or cut the literal itself.",
               .after = {"printf.string-argument"}},
              {{"%6s", R"("abc")", "   abc"},
               {"%-6s", R"("abc")", "abc   "},
               {"%2s", R"("abc")", "abc"},
               {"%.2s", R"("abc")", "ab"},
               {"%5.1s", R"("abc")", "    a"},
               {"%.0s", R"("abc")", ""}},
              {{"%s", R"("    a")", "    a"}});
  program.add({.id = "printf.character",
               .summary = "%c prints its argument's low byte, and pads it",
               .advice = "Print the character as a string literal, with %s."},
              {{"%c", "'Q' * one", "Q"},
               {"%c%c", "(char)'o', (uchar)'k'", "ok"},
               {"%c", "256 + 'A'", "A"},
               {"%3c", "'x'", "  x"},
               {"%-3c", "'x'", "x  "}});
  program.add({.id = "printf.percent",
               .summary = "%% prints one percent sign, and takes no argument",
               .subject = "printf of %%",
               .advice = R"(Print a percent sign with printf("%c", '%').)",
               .after = {"printf.string-literal"}},
              {{"100%%", "", "100%"}, {"%d%% of %d", "5, 7", "5% of 7"}, {"%%d %d", "7", "%d 7"}},
              {{"100%c", "'%'", "100%"}, {"%d%c of %d", "5, '%', 7", "5% of 7"}});
  program.add({.id = "printf.escapes",
               .summary = "quotes, backslashes, tabs and separators in a format are printed as is",
               .advice = "Print such characters with %c."},
              {{R"(\"%d\" \\n)", "7", R"("7" \n)"},
               {R"(a\tb\nc%d)", "7", "a\tb\nc7"},
               {"1:2;{%d},$|", "7", "1:2;{7},$|"}});
  program.add({.id = "printf.utf-8",
               .summary = "bytes above 127 pass through unchanged",
               .advice = "Keep to ASCII in what kernels print.",
               .severity = Severity::hazard},
              {{R"(%d \xc2\xb5s)", "7", "7 \xc2\xb5s"}, {"%s", R"("\xc2\xb5s")", "\xc2\xb5s"}});
  program.add({.id = "printf.text-after-conversion",
               .summary = "letters that follow a conversion are not taken for part of it",
               .advice = "Print the text that follows a conversion in a call of its own."},
              {{"%dd", "7", "7d"},
               {"%dv4 %u values", "7, 8u", "7v4 8 values"},
               {"%uls %xh", "7u, 10u", "7ls ah"},
               {"%d%d%d", "1, 2, 3", "123"}});
  const std::string filler(300, 'w');
  program.add({.id = "printf.long-text",
               .summary = "a format, a string and a field may each be 300 characters long",
               .advice = "Split long text over several calls."},
              {{filler + "%d", "7", filler + "7"},
               {"%s", '"' + filler + '"', filler},
               {"%300d", "7", std::string(299, ' ') + "7"}});
}

void add_integers(FormatProgram& program) {
  program.add({.id = "printf.integer.signed",
               .summary = "%d and %i print every int",
               .advice = bits_advice},
              {{"%d", "0", "0"},
               {"%i", "-42 * one", "-42"},
               {"%d", "INT_MAX", "2147483647"},
               {"%d", "INT_MIN", "-2147483648"}});
  program.add({.id = "printf.integer.unsigned",
               .summary = "%u, %o, %x and %X print every uint",
               .advice = "Print the number on the host."},
              {{"%u", "UINT_MAX * one", "4294967295"},
               {"%o", "UINT_MAX", "37777777777"},
               {"%x", "0xdeadbeefu", "deadbeef"},
               {"%X", "0xdeadbeefu", "DEADBEEF"},
               {"%u %o %x", "0u, 0u, 0u", "0 0 0"}});
  program.add({.id = "printf.narrow",
               .summary = "chars and shorts are promoted, and print with or without hh and h",
               .advice = "Cast the value to int, and print it with %d."},
              {{"%d %d", "(char)(-5 * one), (short)(-300 * one)", "-5 -300"},
               {"%d %d", "(uchar)(200 * one), (ushort)(60000 * one)", "200 60000"},
               {"%hhd %hd", "(char)-5, (short)-300", "-5 -300"},
               {"%hhu %hx", "(uchar)200, (ushort)0xabcd", "200 abcd"}});
  program.add({.id = "printf.narrow.conversion",
               .summary = "hh and h cut a promoted value back to 8 and 16 bits",
               .advice = "Mask the value yourself, as in x & 0xff.",
               .after = {"printf.narrow"}},
              {{"%hhx", "(char)(-1 * one)", "ff"},
               {"%hu", "(short)(-1 * one)", "65535"},
               {"%hhd", "(uchar)(200 * one)", "-56"},
               {"%hd", "(ushort)(60000 * one)", "-5536"}});
  program.add({.id = "printf.long",
               .summary = "the l modifier prints all 64 bits",
               .advice = "Print the two halves of the number apart.",
               .needs = {needs::int64()}},
              {{"%ld", "-5000000000L * one", "-5000000000"},
               {"%ld", "LONG_MIN", "-9223372036854775808"},
               {"%lu", "ULONG_MAX", "18446744073709551615"},
               {"%lx", "0x123456789abcdef0UL", "123456789abcdef0"},
               {"%d %ld %d", "1, 5000000000L, 3", "1 5000000000 3"}});
  program.add({.id = "printf.width",
               .summary = "an integer is padded on either side, and never cut",
               .advice = plain_advice},
              {{"%6d", "-42", "   -42"},
               {"%-6d", "-42", "-42   "},
               {"%2d", "12345", "12345"},
               {"%10x", "255u", "        ff"}});
  program.add({.id = "printf.zero-padding",
               .summary = "the 0 flag pads after the sign, and gives way to the - flag",
               .advice = plain_advice},
              {{"%06d", "42", "000042"},
               {"%06d", "-42", "-00042"},
               {"%08X", "0xabcu", "00000ABC"},
               {"%-06d", "42", "42    "}});
  program.add({.id = "printf.sign",
               .summary = "the + and space flags mark integers that are not negative",
               .advice = plain_advice},
              {{"%+d %+d %+d", "42, 0, -42", "+42 +0 -42"},
               {"% d", "42", " 42"},
               {"% d", "-42", "-42"},
               {"%+ d", "42", "+42"},
               {"%+6d", "42", "   +42"}});
  program.add({.id = "printf.precision",
               .summary = "an integer's precision is its least number of digits",
               .advice = "Use a width with the 0 flag instead."},
              {{"%.5d", "42", "00042"},
               {"%.5d", "-42", "-00042"},
               {"%8.5x", "255u", "   000ff"},
               {"%08.5d", "42", "   00042"},
               {"%.0d", "0", ""}});
  program.add({.id = "printf.alternative-form",
               .summary = "the # flag puts 0x or 0 before a number other than zero",
               .advice = "Write the prefix in the format, as in 0x%x."},
              {{"%#x %#X", "255u, 255u", "0xff 0XFF"},
               {"%#o", "8u", "010"},
               {"%#08x", "255u", "0x0000ff"},
               {"%#x %#o", "0u, 0u", "0 0"}});
}

void add_floats(FormatProgram& program) {
  program.add({.id = "printf.float",
               .summary = "%f prints a float, with six decimals unless told otherwise",
               .advice = bits_advice},
              {{"%f", "1.5f * one", "1.500000"},
               {"%F", "-0.25f", "-0.250000"},
               {"%.2f", "3.14159f", "3.14"},
               {"%f", "16777216.0f", "16777216.000000"},
               {"%d %f %d", "1, 2.5f, 3", "1 2.500000 3"}});
  const auto add = [&](const char* name, const char* summary, std::vector<Printing> calls,
                       std::vector<Need> claimed = {}) {
    program.add({.id = std::string("printf.float-") + name,
                 .summary = summary,
                 .advice = bits_advice,
                 .needs = std::move(claimed),
                 .after = {"printf.float"}},
                std::move(calls));
  };
  add("rounding", "%f rounds its last digit, and carries",
      {{"%.2f", "0.126f", "0.13"},
       {"%.2f", "9.999f", "10.00"},
       {"%.0f", "2.7f", "3"},
       {"%.1f", "-0.96f", "-1.0"},
       {"%f", "0.0000007f", "0.000001"}});
  add("flags", "widths and flags apply to floats",
      {{"%8.2f", "-1.5f", "   -1.50"},
       {"%-8.2f", "1.5f", "1.50    "},
       {"%08.2f", "-1.5f", "-0001.50"},
       {"%+.1f % .1f", "1.5f, 1.5f", "+1.5  1.5"},
       {"%#.0f", "3.0f", "3."}});
  add("exponent", "%e and %E print one digit before the point, and two in the exponent",
      {{"%e", "1536.0f", "1.536000e+03"},
       {"%.2E", "-0.00123f", "-1.23E-03"},
       {"%e", "0.0f", "0.000000e+00"},
       {"%.1e", "9.99f", "1.0e+01"},
       {"%.3e", "FLT_MAX", "3.403e+38"}});
  add("general", "%g and %G choose a style by the exponent, and drop trailing zeros",
      {{"%g", "1.5f", "1.5"},
       {"%g", "100000.0f", "100000"},
       {"%g", "1000000.0f", "1e+06"},
       {"%g", "0.0f", "0"},
       {"%g", "0.000123f", "0.000123"},
       {"%G", "0.0000123f", "1.23E-05"},
       {"%.3g", "3.14159f", "3.14"},
       {"%#g", "1.5f", "1.50000"}});
  // The digit before the point is the driver's choice.
  add("hexadecimal", "%a and %A print a float in hexadecimal",
      {{"%.2a", "3.0f", "0x1.80p+1", {"0x3.00p+0", "0x6.00p-1", "0xc.00p-2"}},
       {"%.1A", "-0.625f", "-0X1.4P-1", {"-0X2.8P-2", "-0X5.0P-3", "-0XA.0P-4"}}});
  add("large", "%f prints every digit of a float that no integer type holds",
      {{"%.1f", "2.147483648e19f", "21474836480000000000.0"}});
  add("negative-zero", "a negative number that prints as zero keeps its sign",
      {{"%.1f", "-0.001f", "-0.0"}, {"%.1f", "-0.0f", "-0.0"}});
  add("infinity", "infinities and NaNs are printed as words, in the conversion's case",
      {{"%f", "INFINITY", "inf", {"infinity"}},
       {"%e", "-INFINITY", "-inf", {"-infinity"}},
       {"%g", "NAN", "nan", {"-nan", "nan(", "-nan("}},
       {"%F", "INFINITY", "INF", {"INFINITY"}},
       {"%09f", "INFINITY", "      inf", {" infinity"}}},
      {needs::property("CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_INF_NAN")});

  program.add({.id = "printf.double",
               .summary = "a double is printed with its full precision and range",
               .subject = "printf of a double",
               .advice = "Print as_ulong(x) with %lx, or print the double on the host.",
               .needs = {needs::fp64()},
               .after = {"printf.float"},
               .kernel = {.parts = {"fp64"}}},
              {{"%.15f", "one / 3.0", "0.333333333333333"},
               {"%.0f", "9007199254740991.0", "9007199254740991"},
               {"%.3e", "1.5e300", "1.500e+300"},
               {"%g", "2.5e-300", "2.5e-300"}},
              {{"%lx", "as_ulong(one / 3.0)", "3fd5555555555555"}});
  program.add({.id = "printf.half",
               .summary = "a half is promoted, and printed",
               .advice = "Cast the half to float.",
               .needs = {needs::fp16()},
               .after = {"printf.float"},
               .kernel = {.parts = {"fp16"}}},
              {{"%.2f %d", "(half)(1.25f * one), 7", "1.25 7"}});
}

// One call for each width. The components are `first`, 2, 3 and so on.
std::vector<Printing> every_width(const std::string& type, const std::string& conversion,
                                  const std::string& first) {
  const bool is_floating = conversion.ends_with('g');
  std::vector<Printing> calls;
  for (const int width : {2, 3, 4, 8, 16}) {
    std::string rest;
    for (int i = 2; i <= width; ++i) rest += text::format(",{}", i);
    calls.push_back({text::format("%v{}{}", width, conversion),
                     text::format("({0}{1})({2}{3}{4}) * ({0})one", type, width, first,
                                  is_floating ? "f" : "", rest),
                     first + rest});
  }
  return calls;
}

void add_vector_types(FormatProgram& program) {
  const auto add = [&](const std::string& type, const char* conversion, const char* first,
                       ProbeInfo info) {
    info.id = "printf.vector." + type;
    info.summary = "a vector of " + type + " of each width is printed with commas";
    info.advice = vector_advice;
    if (type != "int") info.after.emplace_back("printf.vector.int");
    program.add(std::move(info), every_width(type, conversion, first));
  };
  const text::Strings floats{"printf.float-general"};
  add("int", "hld", "-100000", {});
  add("char", "hhd", "-100", {.family = "printf.narrow-vector"});
  add("short", "hd", "-1000", {.family = "printf.narrow-vector"});
  add("long", "ld", "-5000000000", {.needs = {needs::int64()}, .family = "printf.wide-vector"});
  add("float", "hlg", "-1.5", {.after = floats});
  add("double", "lg", "-1.5",
      {.needs = {needs::fp64()},
       .after = {floats.front(), "printf.vector.long"},
       .kernel = {.parts = {"fp64"}},
       .family = "printf.wide-vector"});
  add("half", "hg", "-1.5",
      {.needs = {needs::fp16()}, .after = floats, .kernel = {.parts = {"fp16"}}});
}

void add_vectors(FormatProgram& program) {
  program.add({.id = "printf.vector.two-in-one-call",
               .summary = "the text between two vectors, and before one, is printed",
               .advice = "Print each vector in a call of its own, with no text before it."},
              {{"%v4hld %v2hlx", "(int4)(1, -2, 3, -4), (uint2)(10, 255)", "1,-2,3,-4 a,ff"},
               {"at %v2hld", "(int2)(1, -2)", "at 1,-2"}});
  add_vector_types(program);
  program.add({.id = "printf.vector.unsigned",
               .summary = "the components of a narrow unsigned vector are not sign-extended",
               .advice = vector_advice,
               .after = {"printf.vector.int"}},
              {{"%v2hhu", "(uchar2)(200, 255)", "200,255"},
               {"%v2hx", "(ushort2)(0x8001, 0xffff)", "8001,ffff"}});
  program.add({.id = "printf.vector.flags",
               .summary = "a width and flags apply to each component of a vector",
               .advice = vector_advice,
               .after = {"printf.vector.float", "printf.width", "printf.float-flags"}},
              {{"%4v2hld", "(int2)(1, -2)", "   1,  -2"},
               {"%#v2hlx", "(uint2)(10, 255)", "0xa,0xff"},
               {"%+6.2v2hlf", "(float2)(1.5f, -2.0f)", " +1.50, -2.00"}});
  program.add({.id = "printf.after-vector",
               .summary = "the argument that follows a vector of any size is found",
               .advice = "Make a vector the last argument of its call.",
               .after = {"printf.vector.int"}},
              {{"%v4hld;%d", "(int4)(1), 7", "1,1,1,1;7"},
               {"%v3hld;%d", "(int3)(1), 7", "1,1,1;7"},
               {"%v8hld;%d", "(int8)(1), 7", "1,1,1,1,1,1,1,1;7"},
               {"%v2hhd;%d", "(char2)(1), 7", "1,1;7"},
               {"%v3hhd;%d", "(char3)(1), 7", "1,1,1;7"},
               {"%v3hd;%d", "(short3)(1), 7", "1,1,1;7"}});
}

void add_many_arguments(FormatProgram& program) {
  Printing call;
  text::Strings arguments;
  for (int i = 1; i <= 8; ++i) {
    call.format += "%d%s%.1f";
    arguments.push_back(text::format(R"({0} * one, "/", {0}.5f)", i));
    call.expected += text::format("{0}/{0}.5", i);
  }
  call.arguments = text::join(arguments, ", ");
  program.add({.id = "printf.many-arguments",
               .summary = "one call takes 24 arguments of mixed types",
               .advice = "Split the call into several.",
               .after = {"printf.float", "printf.string-argument"}},
              {call});
}

}  // namespace

void add_formats(Catalog& catalog) {
  FormatProgram program(catalog, "formats");
  add_text(program);
  add_integers(program);
  add_floats(program);
  add_vectors(program);
  add_many_arguments(program);

  FormatProgram(catalog, "formats-3.1", true)
      .add({.id = "printf.size",
            .summary = "the z and t modifiers print a size_t and a ptrdiff_t",
            .advice = "Cast the value to ulong or long, and use the l modifier.",
            .needs = {needs::opencl_c(3, 1)}},
           {{"%zu %td %d", "(size_t)4000000000u, (ptrdiff_t)-one, 7", "4000000000 -1 7"}});
}

}  // namespace clprobe::probes::printing
