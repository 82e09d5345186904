# Usage: perl landlock.pl [--read PATH | --write PATH]... -- COMMAND [ARGUMENT]...
# Runs a command in a Landlock domain that allows only the given paths. It is in Perl because Node has no such system
# call, every Debian image has Perl, and Perl starts in a millisecond or two.
#
# Any domain also denies ptrace, and /proc/PID/environ, mem, fd and root, for each process outside it.
use strict;

# These numbers are the same on x86-64 and arm64.
my ($SYS_CREATE_RULESET, $SYS_ADD_RULE, $SYS_RESTRICT_SELF) = (444, 445, 446);
my ($CREATE_RULESET_VERSION, $RULE_PATH_BENEATH) = (1, 1);

# LANDLOCK_ACCESS_FS_* in linux/landlock.h. A rule for a file may contain only the rights that apply to files.
my ($EXECUTE, $WRITE_FILE, $READ_FILE, $READ_DIR, $TRUNCATE) = (1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 14);
my $FILE_RIGHTS = $EXECUTE | $WRITE_FILE | $READ_FILE | $TRUNCATE;

my $abi_version = syscall($SYS_CREATE_RULESET, 0, 0, $CREATE_RULESET_VERSION);
$abi_version > 0 or die "landlock: the kernel does not provide Landlock: $!\n";

# A ruleset denies the rights that it handles, and the kernel rejects one that it does not know. ABI 1 has 13 file
# system rights, 2 adds REFER, and 3 TRUNCATE. 4 adds TCP bind and connect; 6 adds abstract sockets and signals.
my $handled_rights = (1 << ($abi_version >= 3 ? 15 : 12 + $abi_version)) - 1;
my $attributes = pack 'QQQ', $handled_rights, $abi_version >= 4 ? 0b11 : 0, $abi_version >= 6 ? 0b11 : 0;
my $ruleset_fd = syscall($SYS_CREATE_RULESET, $attributes, length $attributes, 0);
$ruleset_fd >= 0 or die "landlock: creating the ruleset failed: $!\n";

while ((my $option = shift @ARGV) ne '--') {
  my $path = shift @ARGV;
  my $O_PATH = 0x200000;
  sysopen(my $handle, $path, $O_PATH) or die "landlock: opening $path failed: $!\n";
  my $rights = $option eq '--write' ? $handled_rights : $EXECUTE | $READ_FILE | $READ_DIR;
  $rights &= $FILE_RIGHTS unless -d $handle;
  my $rule = pack 'Ql', $rights, fileno $handle;
  syscall($SYS_ADD_RULE, $ruleset_fd, $RULE_PATH_BENEATH, $rule, 0) == 0
    or die "landlock: adding the rule for $path failed: $!\n";
}

syscall($SYS_RESTRICT_SELF, $ruleset_fd, 0) == 0 or die "landlock: enforcing the ruleset failed: $!\n";
deny_truncation() if $abi_version < 3;
exec { $ARGV[0] } @ARGV or die "landlock: executing $ARGV[0] failed: $!\n";

# Before ABI 3 (Linux 6.2), Landlock lets a process empty any file that its user owns, without a right to write to it.
# This seccomp filter denies the calls that do so: truncate, and an open for reading with O_TRUNC. It cannot read the
# flags of openat2 and io_uring, so those appear not to exist. ftruncate needs a descriptor that is open for writing.
sub deny_truncation {
  require POSIX;
  # %flags_index maps the number of each open call to the index of its flags argument.
  my ($audit_arch, $sys_seccomp, $sys_truncate, %flags_index) =
    (POSIX::uname())[4] eq 'aarch64' ? (0xc00000b7, 277, 45, 56 => 2) : (0xc000003e, 317, 76, 2 => 1, 257 => 2);
  my ($SYS_IO_URING_SETUP, $SYS_OPENAT2, $X32_SYSCALL_BIT) = (425, 437, 0x40000000);
  my ($O_ACCMODE, $O_TRUNC) = (0x3, 0x200);
  my ($LOAD, $AND, $JUMP_IF_EQUAL, $JUMP_IF_AT_LEAST, $RETURN) = (0x20, 0x54, 0x15, 0x35, 0x06);
  my ($NUMBER_OFFSET, $ARCH_OFFSET, $ARGUMENTS_OFFSET) = (0, 4, 16);

  # An instruction is an opcode, how many instructions to skip if true and if false, and an operand.
  my $return_allow = [$RETURN, 0, 0, 0x7fff0000];
  my ($return_eacces, $return_enosys) = map { [$RETURN, 0, 0, 0x50000 | $_] } POSIX::EACCES(), POSIX::ENOSYS();
  my @filter = (
    [$LOAD, 0, 0, $ARCH_OFFSET], [$JUMP_IF_EQUAL, 1, 0, $audit_arch], $return_enosys,
    [$LOAD, 0, 0, $NUMBER_OFFSET], [$JUMP_IF_AT_LEAST, 0, 1, $X32_SYSCALL_BIT], $return_enosys,
    (map { ([$JUMP_IF_EQUAL, 0, 1, $_], $return_enosys) } $SYS_IO_URING_SETUP, $SYS_OPENAT2),
    [$JUMP_IF_EQUAL, 0, 1, $sys_truncate], $return_eacces,
  );
  for my $syscall_number (keys %flags_index) {
    # Landlock checks the right to write only for the access modes 1 and 2.
    push @filter, [$JUMP_IF_EQUAL, 0, 6, $syscall_number],
      [$LOAD, 0, 0, $ARGUMENTS_OFFSET + 8 * $flags_index{$syscall_number}], [$AND, 0, 0, $O_ACCMODE | $O_TRUNC],
      [$JUMP_IF_EQUAL, 1, 0, $O_TRUNC], [$JUMP_IF_EQUAL, 0, 1, $O_TRUNC | $O_ACCMODE], $return_eacces, $return_allow;
  }
  push @filter, $return_allow;
  my $instructions = join '', map { pack 'SCCL', @$_ } @filter;
  my ($SET_MODE_FILTER, $program) = (1, pack 'S x6 P', scalar @filter, $instructions);
  syscall($sys_seccomp, $SET_MODE_FILTER, 0, $program) == 0 or die "landlock: the seccomp filter failed: $!\n";
}
