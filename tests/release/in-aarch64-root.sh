#!/usr/bin/env bash
# in-aarch64-root.sh ROOT COMMAND... runs the command in that root, with the working folder as /tmp.
# QEMU runs every aarch64 program there, so workers and the driver's linker too. The mounts and the
# entry for QEMU last only as long as the namespaces, for which Linux 6.7 or later is needed.
set -euo pipefail
[ -n "${IN_NAMESPACES-}" ] || IN_NAMESPACES=1 exec unshare --map-root-user --mount "$0" "$@"
root=$1
shift

# An ELF header, up to the number of the machine. Its type may be 2 or 3.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
mkdir -p "$root/binfmt"
mount -t binfmt_misc none "$root/binfmt"
echo ":aarch64:M::$magic:$mask:$(command -v qemu-aarch64):F" >"$root/binfmt/register"

# QEMU's own libraries are among these.
for folder in /dev /proc /sys /lib64 /lib/x86_64-linux-gnu; do
  mkdir -p "$root$folder"
  mount --rbind "$(realpath "$folder")" "$root$folder"
done
mount --bind . "$root/tmp"
exec unshare --root "$root" --wd /tmp "$@"
