/* Loads the library that its first argument names, and hands it the others. It imports no OpenCL. */
#include <windows.h>

int main(int argc, char** argv) {
  /* Programs look for OpenCL in this way before they decide to use it. */
  FreeLibrary(LoadLibraryA("OpenCL.dll"));
  int (*run)(char**) = (void*)GetProcAddress(LoadLibraryA(argv[1]), "run");
  return run(argv + 2);
}
