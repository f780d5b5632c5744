// Preloaded, it holds up the looking up of a name until there is a file named "drawn".
#include <dlfcn.h>
#include <netdb.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  while (access("drawn", F_OK) != 0) usleep(20000);
  return ((__typeof__(&getaddrinfo))dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, hints, found);
}
