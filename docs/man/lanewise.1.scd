lanewise(1)

# NAME

lanewise - plan, verify, explain and draw the routing of InfiniBand fabrics

# SYNOPSIS

*lanewise plan* _FABRIC_... [*--fail* _SWITCH_|_PORT_]... [*--fail-each*]

*lanewise verify* _FABRIC_... [*--fixed-sl* _N_]

*lanewise explain* _SRC_ _DST_ _FABRIC_...

*lanewise lint* [_POLICY_] [*--fabric* _FABRIC_...]

*lanewise diff* _A_ _B_

*lanewise report* _FABRIC_... *-o* _FILE_

*lanewise snapshot* [_FABRIC_...] [*-o* _FILE_]

*lanewise gen* _FABRIC_... [*-o* _FILE_]

*lanewise doctor* [_CONFIG_] [*--opensm* _PATH_]

*lanewise host* ...

# DESCRIPTION

*lanewise* runs the engines, the verifier, the QoS policy engine and the path resolver of the
Lanewise plugin outside OpenSM. It changes nothing in a fabric.

_FABRIC_ is one topology and any tables: the output of *ibnetdiscover* (also with -p), an ibsim
file, the output of *ibroute* or *dump\_fts*, OpenSM's dumps, a snapshot, or a directory of these.
It may instead be a spec such as torus:8x8x8,cut=3, or *--live*. A file called - is standard input
or output.

A port is named by its node's description or the first word of that, a GUID or a LID, and then
/P2, [2] or :2 for a port number.

# SUBCOMMANDS

*plan*
	Routes and verifies as the plugin would. Prints layers, stretch, bisection and the busiest
	cables.

*verify*
	Judges any engine's tables: dead ends, dropped or starved SLs, and credit loops. Prints a
	witness, and what it assumed where the input is silent.

*explain*
	Shows a path's rule, hint, SL, hops and VLs, and the SA's answer or the reason for refusal.

*lint*
	Checks a QoS policy for errors, shadowed rules, unmatched and duplicate names, collapsed or
	starved levels, and lines that mean something else to stock OpenSM.

*diff*
	Lists the nodes, cables, names, LIDs, routes, SLs and settings that differ. *--live* may stand
	for _B_.

*report*
	Writes one HTML page with the verdict, a picture of the load, histograms and lanes.

*snapshot*
	Saves the live fabric, or other input, with its tables and SLs.

*gen*
	Writes a fabric as an ibsim file.

*doctor*
	Checks that OpenSM is set up to run the plugin, and prints the lines to add to opensm.conf.

*host*
	See *lanewise-host*(1).

# OPTIONS

*-h*, *--help*
	Lists the options of a subcommand, with examples.

*--version*
	Prints the version.

*--json*
	Prints one JSON object in place of text.

*-o*, *--output* _FILE_
	Where *report*, *snapshot* and *gen* write.

*--top* _N_
	Lists _N_ faults, rules or changes of each kind. The default is 10, and 0 lists all.

*--fixed-sl* _N_
	For *verify* and *report*: hosts also send on this SL without asking the SA.

*--service-id* _N_, *--pkey* _N_, *--qos-class* _N_, *--sl* _N_
	For *explain*: what the query names beside its two ends.

*--opensm* _PATH_
	For *doctor*: the program, if it is not on the path.

## Routing

With one of the first three, *explain*, *lint* and *report* plan a routing in place of the input's.

*--engine* lash|torus
	The default is the configured engine, or lash.

*--vls* 1|2|4|8|15
	Data VLs on every port. The default is what is known or configured, or 8.

*--layers* _N_
	At most this many layers.

*--fail* _SWITCH_|_PORT_
	For *plan*: repairs the routing after the loss of this switch, or of the cable on this port.

*--fail-each*
	For *plan*: tries every single fault, and ranks them.

## The operator's files

*--config* _FILE_
	opensm.conf, and with it the files that it names.

*--policy* _FILE_, *--partitions* _FILE_, *--node-name-map* _FILE_, *--torus-config* _FILE_
	Each replaces the file that opensm.conf names.

## A live fabric

*--live*
	Reads the fabric that this host is on. It needs root.

*-C*, *--ca* _NAME_; *-P*, *--port* _N_
	The local adapter and port, if not the first that is active.

*--m-key* _N_
	The subnet's M\_Key, if *--config* does not give it.

*--no-sa*
	Does not ask the SA for the SL of every path.

## Exports

For *plan* and *snapshot*.

*--export-snapshot* _FILE_
	The planned routing, for the other subcommands.

*--export-lfts* _FILE_
	For OpenSM's file engine. That has no SLs, so *plan* then routes for one VL.

*--export-ibdmchk* _DIR_
	Dumps for *ibdmchk*(1).

*--export-torus-conf* _FILE_
	A torus-2QoS.conf for the torus that was found.

*--export-ibacm* _FILE_
	The route preload file of *ibacm*(8), in the format opensm\_full\_v1.

# EXIT STATUS

0 if all is well. 1 for a finding, a refusal, a difference, or a file that cannot be written. 2 for
bad usage or unreadable input.

# FILES

/var/cache/opensm/lanewise.snapshot.json
	The plugin's snapshot, written after each routing.

/var/cache/opensm/lanewise.prom
	The plugin's metrics, in Prometheus's text format.

# EXAMPLES

```
lanewise verify --live
lanewise plan cluster.ibnd --config /etc/opensm/opensm.conf --fail-each
lanewise explain node01 storage3 /var/cache/opensm --service-id 0x1234
lanewise report /var/cache/opensm -o fabric.html
```

# SEE ALSO

*lanewise-host*(1), *opensm*(8), *ibnetdiscover*(8), *saquery*(8)

docs/commands.md, in Lanewise's documentation, has the JSON members, the snapshot format, the metrics,
the limits and the diagnostic codes.
