package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** Options for running Helm. Most correspond to the Helm flag of the same name. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HelmOptions(
    @Min(1)
        @Max(86400)
        @JsonPropertyDescription(
            "How long Helm waits for each hook, and for the workloads to be ready. Default: 600.")
        @Nullable Integer timeoutSeconds,
    @JsonPropertyDescription(
            "Whether an install or upgrade fails if its workloads are not ready in time. Either way, the Addon is not Ready until they are. Default: true.")
        @JsonProperty("wait")
        @Nullable Boolean waits,
    @JsonPropertyDescription("Also waits for Jobs to complete.") @Nullable Boolean waitForJobs,
    @JsonPropertyDescription(
            "Rolls a failed upgrade back, unless that would lose data. Default: the same as wait.")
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
            "Whether a release that has never worked is installed again, with its install hooks, instead of being upgraded. Default: true.")
        @Nullable Boolean replace,
    @JsonPropertyDescription(
            "Starts each upgrade from the chart's own values. Default: true, unless reuseValues is set.")
        @Nullable Boolean resetValues,
    @JsonPropertyDescription(
            "Starts each upgrade from the last revision's values, so a value that you remove from the spec stays in effect.")
        @Nullable Boolean reuseValues,
    @JsonPropertyDescription("Neither installs nor upgrades what is in crds/.")
        @Nullable Boolean skipCrds,
    @JsonPropertyDescription("Checks the chart's signature with the keyring in chart.credentials.")
        @Nullable Boolean verify) {}
