lanewise-host(1)

# NAME

lanewise-host - share a host's RDMA adapters, and hold their names

# SYNOPSIS

*lanewise host limit* _CGROUP_ [*--percent* _P_] [*--set* _RESOURCE_=_COUNT_]... [_options_]

*lanewise host usage* [_CGROUP_]

*lanewise host names*

*lanewise host names pin* [*--device* _NAME_]... [*--description* _TEXT_] [*--replace*]

*lanewise host names apply* [*--watch*]

*lanewise host names unpin* _DEVICE_|_GUID_...

# SHARES

*limit* writes a cgroup's rdma.max: all the limits that are asked for, or none.
*usage* shows use against limit for a cgroup and those below it.
_CGROUP_ is a name as in /proc/PID/cgroup, a folder under /sys/fs/cgroup, or *self*.

*--percent* _P_
	Caps hca\_object, the kernel's one pool for all kinds of verbs object, at _P_% of
	the smallest of the device's per-kind maxima, or of the tightest limit above the
	cgroup if that is lower. _P_ is above 0 and up to 100, or *max* to lift the cap.
	hca\_handle has no device total, and is left alone with a warning.

*--set* _RESOURCE_=_COUNT_
	Sets an absolute limit, or *max*. *--set max* lifts every limit that no other
	option sets.

*--device* _NAME_
	Only this device, and not all. May be repeated.

*--enable-controller*
	First enables the rdma controller in each cgroup above.

*--dry-run*
	Shows the limits, and writes nothing.

Lift a cgroup's limits with *--set max* before it is removed. Otherwise a kernel that
has no rdma.peak may crash when the device is later removed.

# NAMES

*names* lists each device's node GUID, name and NodeDescription, and whether that has
drifted from its pin. *pin* records today's descriptions by node GUID, *apply*
restores them, and *unpin* forgets them. In a pin, %h is the host name up to its first
dot, and %% a percent sign. A description over 64 bytes is refused.

*--device* _NAME_
	Pins only this device. May be repeated.

*--description* _TEXT_
	Pins _TEXT_ for one device, and not today's description.

*--replace*
	Records a drifted description over its pin.

*--watch*
	Stays, and restores a description whenever something overwrites it, as
	*rdma-ndd*(8) does. udev starts lanewise-names.service, which runs this.

*--file* _FILE_
	Keeps the pins there, and not in /etc/lanewise/names.json.

# OUTPUT

All but *unpin* and *apply --watch* take *--json*, in which no limit is null. Warnings
and errors go to stderr.

# EXIT STATUS

0 if fine; 1 for a refusal or a drifted description; 2 for bad usage or input.

# EXAMPLES

```
lanewise host limit /system.slice/job.service --percent 10 --enable-controller
lanewise host names pin --device mlx5_0 --description '%h storage'
```

# SEE ALSO

*lanewise*(1), *rdma-ndd*(8), *cgroups*(7), and docs/host.md, which has recipes for
systemd and Slurm.
