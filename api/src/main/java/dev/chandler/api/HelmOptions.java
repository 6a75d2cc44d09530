package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Helm's flags of the same names. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HelmOptions(
    @Min(1)
        @Max(86400)
        @JsonPropertyDescription("How long each hook, and the wait, may take. Default: 600.")
        @Nullable Integer timeoutSeconds,
    @JsonPropertyDescription(
            "Whether workloads that are not ready in time fail it. Ready waits for them either way. Default: true.")
        @JsonProperty("wait")
        @Nullable Boolean waits,
    @JsonPropertyDescription("Also waits for Jobs to complete.") @Nullable Boolean waitForJobs,
    @JsonPropertyDescription(
            "Rolls a failed upgrade back, as far as that loses no data. Default: as wait.")
        @Nullable Boolean rollbackOnFailure,
    @JsonPropertyDescription(
            "Deletes what a failed upgrade has created, unless some of that could hold data.")
        @Nullable Boolean cleanupOnFail,
    @JsonPropertyDescription("Downloads the subcharts that the package lacks.")
        @Nullable Boolean dependencyUpdate,
    @JsonPropertyDescription("Runs none of the chart's hooks.") @Nullable Boolean noHooks,
    @JsonPropertyDescription(
            "Helm 3's force: replaces objects whole, and not by server-side apply.")
        @Nullable Boolean forceReplace,
    @JsonPropertyDescription("Keeps subcharts' notes, for helm get notes. Default: true.")
        @Nullable Boolean renderSubchartNotes,
    @JsonPropertyDescription(
            "A release that has never worked is installed again, with its install hooks, and not upgraded. Default: true.")
        @Nullable Boolean replace,
    @JsonPropertyDescription(
            "Starts each upgrade from the chart's own values. Default: true, unless reuseValues.")
        @Nullable Boolean resetValues,
    @JsonPropertyDescription(
            "Starts each upgrade from the last revision's values, so those taken out of the spec stay.")
        @Nullable Boolean reuseValues,
    @JsonPropertyDescription("Neither installs nor upgrades what is in crds/.")
        @Nullable Boolean skipCrds,
    @JsonPropertyDescription("Checks the chart's signature with the keyring in chart.credentials.")
        @Nullable Boolean verify) {}
