package dev.chandler.e2e.outside;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.aws.AwsErrors;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.sandbox.api.Models;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/**
 * Every error that AWS's API models list for a call of ours, or of the provider's, has a class that
 * was chosen for it.
 */
class ErrorClassesTest {
  /** Retried for as long as it takes. */
  private static final String TEMPORARY =
      """
      APICallRateForCustomerExceeded CacheSubnetGroupInUse ConcurrentAccess ConcurrentModification
      ConflictException DependencyTimeoutException DependencyViolation EntityTemporarilyUnmodifiable
      ExpiredTokenException IDPCommunicationError InsufficientCacheClusterCapacity
      InsufficientDBClusterCapacityFault InsufficientDBInstanceCapacity InsufficientStorageClusterCapacity
      InternalError InternalServerErrorException InternalServiceError InternalServiceException
      InvalidCacheClusterState InvalidCacheParameterGroupState InvalidCacheSecurityGroupState
      InvalidDBClusterEndpointStateFault InvalidDBClusterStateFault InvalidDBInstanceState
      InvalidDBParameterGroupState InvalidDBSecurityGroupState InvalidDBSnapshotState
      InvalidDBSubnetGroupStateFault InvalidDBSubnetStateFault InvalidGlobalReplicationGroupState
      InvalidReplicationGroupState InvalidServerlessCacheSnapshotStateFault InvalidServerlessCacheStateFault
      InvalidUserGroupState KMSInternalException KMSThrottling KeyUnavailableException KmsThrottled
      OperationAborted OperationAbortedException PaginationTokenExpiredException QueueDeletedRecently
      RequestExpired RequestLimitExceeded RequestThrottled ServerException ServiceFailure
      ServiceUnavailableException SlowDown StaleTag Throttled ThrottledException TooManyRequestsException
      """;

  /**
   * Retried for ten minutes: a create that was sent twice, or something new that is not seen
   * everywhere yet.
   */
  private static final String PROPAGATION =
      """
      AlreadyExistsException BucketAlreadyExists BucketAlreadyOwnedByYou CacheParameterGroupAlreadyExists
      CacheSubnetGroupAlreadyExists DBInstanceAlreadyExists DBParameterGroupAlreadyExists DBSnapshotAlreadyExists
      DBSubnetGroupAlreadyExists DeleteConflict EntityAlreadyExists InvalidGroup.Duplicate InvalidGroup.NotFound
      NoSuchBucket NoSuchEntity QueueNameExists ReplicationGroupAlreadyExists ResourceAlreadyExistsException
      ResourceExistsException ResourceInUseException ServiceLinkedRoleNotFoundFault SnapshotAlreadyExistsFault
      """;

  /** Stalls, with the advice to raise a quota. */
  private static final String QUOTA =
      """
      CacheParameterGroupQuotaExceeded CacheSubnetGroupQuotaExceeded CacheSubnetQuotaExceededFault
      ClusterQuotaForCustomerExceeded DBInstanceAutomatedBackupQuotaExceeded DBParameterGroupQuotaExceeded
      DBSubnetGroupQuotaExceeded DBSubnetQuotaExceededFault FilterPolicyLimitExceeded InstanceQuotaExceeded
      LimitExceeded LimitExceededException NodeGroupsPerReplicationGroupQuotaExceeded NodeQuotaForClusterExceeded
      NodeQuotaForCustomerExceeded OverLimit ReplayLimitExceeded ResourceLimitExceededException
      SnapshotQuotaExceeded SnapshotQuotaExceededFault StorageQuotaExceeded SubscriptionLimitExceeded
      TagLimitExceeded TagQuotaPerResourceExceeded TenantDatabaseQuotaExceeded TooManyBuckets TopicLimitExceeded
      """;

  /** Stalls, with the advice to allow the call. */
  private static final String DENIAL =
      "AccessDenied AuthorizationError ForbiddenException KMSAccessDenied KmsAccessDenied UnauthorizedException UnauthorizedOperation";

  /**
   * Stalls, with AWS's own words. A lookup takes the codes that end in NotFound as absence instead.
   */
  private static final String REFUSAL =
      """
      AuthorizationNotFound BackupPolicyNotFoundFault BadRequestException BlueGreenDeploymentNotFoundFault
      CacheClusterNotFound CacheParameterGroupNotFound CacheSecurityGroupNotFound CacheSubnetGroupNotFoundFault
      CertificateNotFound CloudHsmClusterInvalidConfigurationException CustomKeyStoreInvalidStateException
      CustomKeyStoreNotFoundException DBClusterNotFoundFault DBClusterSnapshotNotFoundFault DBInstanceNotFound
      DBInstanceAutomatedBackupNotFound InvalidParameter InvalidState NotFound PointInTimeRestoreNotEnabled
      DBParameterGroupNotFound DBProxyEndpointNotFoundFault DBProxyNotFoundFault DBProxyTargetGroupNotFoundFault
      DBSecurityGroupNotFound DBShardGroupNotFound DBSnapshotNotFound DBSnapshotTenantDatabaseNotFoundFault
      DBSubnetGroupDoesNotCoverEnoughAZs DBSubnetGroupNotAllowedFault DBSubnetGroupNotFoundFault
      DBUpgradeDependencyFailure DecryptionFailure DisabledException DomainNotFoundFault DryRunOperationException
      EncryptionFailure EncryptionTypeMismatch GlobalReplicationGroupNotFoundFault IDPRejectedClaim
      IncorrectKeyException IntegrationNotFoundFault InvalidARN InvalidAddress InvalidAliasNameException
      InvalidArnException InvalidAttributeName InvalidAttributeValue InvalidCiphertextException
      InvalidDBSubnetGroupFault InvalidGrantIdException InvalidGrantTokenException InvalidIdentityToken
      InvalidInput InvalidKMSKeyFault InvalidKeyUsageException InvalidMarkerException InvalidNextTokenException
      InvalidObjectState InvalidParameterCombination InvalidParameterException InvalidParameterValue
      InvalidRequest InvalidRequestException InvalidRestoreFault InvalidSecurity InvalidSubnet
      InvalidVPCNetworkStateFault InvalidWriteOffset KMSInvalidStateException KMSKeyNotAccessibleFault
      MalformedPolicyDocument MalformedPolicyDocumentException NetworkTypeNotSupported NoOperationFault NoSuchKey
      NoSuchUpload NotFoundException OptionGroupNotFoundFault PackedPolicyTooLarge PolicyNotAttachable
      PreconditionNotMetException ProvisionedIopsNotAvailableInAZFault PublicPolicyException QueueDoesNotExist
      RegionDisabledException ReplicationGroupNotFoundFault ReservedCacheNodeNotFound ResourceNotFound
      ResourceNotFoundException ServerlessCacheNotFoundFault ServerlessCacheSnapshotNotFoundFault
      SnapshotFeatureNotSupportedFault SnapshotNotFoundFault StorageTypeNotSupported SubnetAlreadyInUse
      SubnetInUse SubnetNotAllowedFault TagException TagNotFound TagPolicy TenantDatabaseNotFound TooManyParts
      TooManyTagsException UnmodifiableEntity UnsupportedOperation UnsupportedOperationException UserGroupNotFound
      UserNotFound ValidationException VpcEncryptionControlViolationException XksKeyAlreadyInUseException
      XksKeyInvalidConfigurationException XksKeyNotFoundException
      """;

  /**
   * The HTTP status of each code in the models. EC2's model lists no errors and S3's few, so their
   * usual ones are only in the lists above.
   */
  private static final Map<String, Integer> IN_MODELS = codesInModels();

  @Test
  void everyCodeInTheModelsHasBeenGivenAClass() {
    assertThat(IN_MODELS).hasSizeGreaterThan(150);
    assertThat(
            Sets.difference(
                IN_MODELS.keySet(),
                Set.copyOf(words(TEMPORARY + PROPAGATION + QUOTA + REFUSAL + DENIAL))))
        .as("codes with no class")
        .isEmpty();
  }

  @Test
  void theProvidersErrorsAndTheSdksGetThatClass() {
    var expected = new TreeMap<String, String>();
    Map.of(
            TEMPORARY,
            "Retrying",
            PROPAGATION,
            "WaitingForCloud",
            QUOTA,
            "Raise the quota",
            DENIAL,
            "Allow this call",
            REFUSAL,
            "Fix the problem")
        .forEach((codes, outcome) -> words(codes).forEach(it -> expected.put(it, outcome)));

    var wrong =
        Maps.filterEntries(
            expected,
            it ->
                !Stream.of(fromProvider(it.getKey()), fromSdk(it.getKey()))
                    .map(ErrorClassesTest::outcome)
                    .allMatch(found -> found.startsWith(it.getValue())));

    assertThat(wrong).isEmpty();
  }

  private static Failure fromProvider(String code) {
    return AwsErrors.triage(
        "operation error X: Create, https response error StatusCode: %d, RequestID: 1, api error %s: no"
            .formatted(IN_MODELS.getOrDefault(code, 400), code),
        false);
  }

  private static Failure fromSdk(String code) {
    return AwsErrors.triage(
        "calling",
        AwsServiceException.builder()
            .statusCode(IN_MODELS.getOrDefault(code, 400))
            .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).errorMessage("no").build())
            .build());
  }

  private static String outcome(Failure failure) {
    return failure.reason() == Reason.CloudRefused ? failure.fix() : failure.reason().name();
  }

  /**
   * The calls are those that the Account's role is allowed, which NewAccountTest shows to be all
   * that are made. S3's actions are not named as its calls are.
   */
  private static Map<String, Integer> codesInModels() {
    var actions = PrintedPolicies.ofAccountRole().stream().flatMap(it -> it.action().stream());
    var byService =
        Stream.concat(actions, Stream.of("sts:AssumeRoleWithWebIdentity", "sts:GetCallerIdentity"))
            .map(it -> it.split(":", 2))
            .collect(groupingBy(it -> it[0], Collectors.mapping(it -> it[1], toSet())));
    var codes = new TreeMap<String, Integer>();
    byService.forEach(
        (service, names) -> {
          var model =
              Models.read(Rig.TOOLS, service.equals("tag") ? "resourcegroupstaggingapi" : service);
          model
              .path("operations")
              .propertyStream()
              .filter(
                  it ->
                      names.contains(it.getKey())
                          || (service.equals("s3")
                              && it.getKey()
                                  .matches(
                                      "(Get|Put|Head|Delete|List)(Bucket\\w*|PublicAccessBlock|Objects?(V2|Versions)?)")))
              .flatMap(it -> it.getValue().path("errors").valueStream())
              .map(it -> it.path("shape").asText())
              .forEach(
                  shape -> {
                    var error = model.path("shapes").path(shape).path("error");
                    var isFault = model.path("shapes").path(shape).path("fault").asBoolean();
                    codes.put(
                        error.path("code").asText(shape),
                        error.path("httpStatusCode").asInt(isFault ? 500 : 400));
                  });
        });
    return codes;
  }

  private static List<String> words(String text) {
    return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
  }
}
