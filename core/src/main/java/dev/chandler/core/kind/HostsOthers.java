package dev.chandler.core.kind;

/** A kind whose resource holds the data of the other namespaces that it is shared with. */
public interface HostsOthers {}
