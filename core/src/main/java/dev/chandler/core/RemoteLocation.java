package dev.chandler.core;

import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Says where a {@link RemoteLedgerStore} is, and how to reach it. Only {@link RemoteStores} reads
 * the settings. Their JSON is stored in the cluster.
 */
public record RemoteLocation(@JsonValue Outputs settings) {}
