/* Helpers for the reproducers of info.*, as in probes/info/answers.cpp. A version of 120 is 1.2. */

//@ has_any_bit
static cl_uint has_any_bit(cl_ulong number, cl_ulong bits) { return (number & bits) != 0; }

//@ has_word
static cl_uint has_word(const void* words, const char* word) {
  for (const char* at = words; *(at += strspn(at, "; \t\n")); at += strcspn(at, "; \t\n")) {
    if (strcspn(at, "; \t\n") == strlen(word) && !strncmp(at, word, strlen(word))) return 1;
  }
  return 0;
}

//@ count_entries
/* With a version of 0, whichever version it has. */
static cl_uint count_entries(const void* array, size_t size, const char* name, cl_uint version) {
  cl_uint count = 0;
  for (size_t at = 0; at + sizeof(cl_name_version) <= size; at += sizeof(cl_name_version)) {
    cl_name_version entry;
    memcpy(&entry, (const char*)array + at, sizeof entry);
    cl_uint its = CL_VERSION_MAJOR(entry.version) * 100 + CL_VERSION_MINOR(entry.version) * 10;
    count += !strncmp(entry.name, name, sizeof entry.name) && (version == 0 || its == version);
  }
  return count;
}

//@ has_entry
static cl_uint has_entry(const void* array, size_t size, const char* name, cl_uint version) {
  return count_entries(array, size, name, version) > 0;
}

//@ version_after
static cl_uint version_after(const void* words, const char* prefix) {
  const char* at = (const char*)words + strlen(prefix);
  if (strncmp(words, prefix, strlen(prefix)) || strspn(at, "0123456789") != 1) return 0;
  if (at[1] != '.' || strspn(at + 2, "0123456789") != 1 || (at[3] && at[3] != ' ')) return 0;
  return (cl_uint)((at[0] - '0') * 100 + (at[2] - '0') * 10);
}

//@ CL_DEVICE_HALF_FP_CONFIG
#define CL_DEVICE_HALF_FP_CONFIG 0x1033
