/* Built-in functions written out, for every integer type and width. Each becomes part of a patch,
   with a suffix in place of $ that no name in the user's program has. U$ is the unsigned type, and
   W$ one that is not promoted to a signed type. */
#define mad_sat_by_hand$(a, b, c) ({ \
  typedef __typeof__(mad_sat(a, b, c)) T$; \
  const T$ x$ = (a), y$ = (b), z$ = (c), zero$ = 0, one$ = 1, ones$ = ~zero$; \
  typedef __typeof__(abs(x$)) U$; \
  typedef __typeof__(abs(x$ & x$)) W$; \
  const U$ term$ = __builtin_astype(z$, U$); \
  const U$ low$ = (U$)((W$)__builtin_astype(x$, U$) * (W$)__builtin_astype(y$, U$) + (W$)term$); \
  const U$ half$ = __builtin_astype(ones$, U$) >> 1; \
  const T$ sum$ = __builtin_astype(low$, T$), most$ = ones$ < zero$ ? __builtin_astype(half$, T$) : ones$; \
  const T$ high$ = mul_hi(x$, y$) + (z$ < zero$ ? ones$ : zero$) + (low$ < term$ ? one$ : zero$); \
  (T$)(high$ == (sum$ < zero$ ? ones$ : zero$) ? sum$ : high$ < zero$ ? (T$)~most$ : most$); })

#define abs_by_hand$(a) ({ \
  typedef __typeof__(abs(a)) U$; \
  const __typeof__(max(a, a)) x$ = (a), zero$ = 0; \
  const U$ bits$ = __builtin_astype(x$, U$); \
  (U$)(x$ < zero$ ? -bits$ : bits$); })

#define abs_diff_by_hand$(a, b) ({ \
  typedef __typeof__(abs_diff(a, b)) U$; \
  const __typeof__(max(a, b)) x$ = (a), y$ = (b); \
  (U$)(__builtin_astype(max(x$, y$), U$) - __builtin_astype(min(x$, y$), U$)); })

#define hadd_by_hand$(a, b) ({ \
  const __typeof__(hadd(a, b)) x$ = (a), y$ = (b); \
  (__typeof__(x$))((x$ & y$) + ((x$ ^ y$) >> 1)); })

#define rhadd_by_hand$(a, b) ({ \
  const __typeof__(rhadd(a, b)) x$ = (a), y$ = (b); \
  (__typeof__(x$))((x$ | y$) - ((x$ ^ y$) >> 1)); })

#define mul24_by_hand$(a, b) ({ \
  const __typeof__(mul24(a, b)) x$ = (a), y$ = (b); \
  typedef __typeof__(abs(x$)) U$; \
  __builtin_astype(__builtin_astype(x$, U$) * __builtin_astype(y$, U$), __typeof__(mul24(x$, y$))); })

#define min_by_hand$(a, b) ({ \
  const __typeof__(min(a, b)) x$ = (a), y$ = (b); \
  (__typeof__(x$))(y$ < x$ ? y$ : x$); })

#define max_by_hand$(a, b) ({ \
  const __typeof__(max(a, b)) x$ = (a), y$ = (b); \
  (__typeof__(x$))(x$ < y$ ? y$ : x$); })

#define clamp_by_hand$(a, b, c) ({ \
  const __typeof__(clamp(a, b, c)) x$ = (a), low$ = (b), high$ = (c); \
  (__typeof__(x$))(x$ < low$ ? low$ : high$ < x$ ? high$ : x$); })
