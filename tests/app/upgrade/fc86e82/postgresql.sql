SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.case_revisions (
    repository_id bigint NOT NULL,
    epoch text NOT NULL,
    revision bigint NOT NULL,
    removals bigint NOT NULL
);
CREATE TABLE public.cases (
    repository_id bigint NOT NULL,
    number bigint NOT NULL,
    revision bigint NOT NULL,
    title text NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    state_reason text,
    created_at timestamp without time zone,
    closed_at timestamp without time zone,
    fixed_by bigint,
    duplicate_of bigint,
    patterns text NOT NULL,
    possible text NOT NULL,
    confidence double precision NOT NULL,
    verdict text,
    recurrence_of bigint,
    terms_version integer NOT NULL,
    terms bytea NOT NULL,
    errors bytea NOT NULL
);
CREATE TABLE public.checkpoints (
    name text NOT NULL,
    at timestamp without time zone NOT NULL
);
CREATE TABLE public.commands (
    repository_id bigint NOT NULL,
    comment_id bigint NOT NULL,
    number bigint NOT NULL,
    user_id bigint NOT NULL,
    at timestamp without time zone NOT NULL
);
CREATE TABLE public.installations (
    id bigint NOT NULL,
    paused_until double precision DEFAULT '0'::double precision NOT NULL,
    next_write_at double precision DEFAULT '0'::double precision NOT NULL
);
CREATE TABLE public.jobs (
    id text NOT NULL,
    kind text NOT NULL,
    lane text NOT NULL,
    queue text NOT NULL,
    installation_id bigint NOT NULL,
    repository_id bigint,
    arguments json NOT NULL,
    state text NOT NULL,
    created_at double precision NOT NULL,
    due_at double precision NOT NULL,
    round integer NOT NULL,
    tries integer NOT NULL,
    runner text,
    error text
);
CREATE TABLE public.posts (
    repository_id bigint NOT NULL,
    number bigint NOT NULL,
    marker text NOT NULL,
    sent_at double precision NOT NULL,
    result bigint
);
CREATE TABLE public.repositories (
    id bigint NOT NULL,
    installation_id bigint,
    full_name text NOT NULL,
    watched_since timestamp without time zone,
    config json,
    config_problems json,
    synced_at timestamp without time zone,
    sync_started_at timestamp without time zone,
    sync_cursor text,
    digest_week text
);
CREATE TABLE public.reviewer_calls (
    day text NOT NULL,
    calls integer NOT NULL
);
CREATE TABLE public.reviews (
    content_hash text NOT NULL,
    repository_id bigint,
    number bigint,
    answer text NOT NULL,
    at timestamp without time zone NOT NULL
);
CREATE TABLE public.threads (
    repository_id bigint NOT NULL,
    number bigint NOT NULL,
    text_hash text,
    unasked_comment_at timestamp without time zone,
    asking_comments json DEFAULT '[]'::json NOT NULL,
    labels json DEFAULT '{}'::json NOT NULL
);
CREATE TABLE public.verdicts (
    repository_id bigint NOT NULL,
    number bigint NOT NULL,
    verdict text NOT NULL,
    patterns json NOT NULL,
    comment_id bigint NOT NULL,
    given_at timestamp without time zone NOT NULL,
    title text NOT NULL,
    body text NOT NULL
);
INSERT INTO dbos.application_versions VALUES ('5c57ad39-573a-4668-95c4-dda270074f4c', 'ark-1', 1798688524161, 1798688524161, 'ark');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('fa54bf1b7ede6d67d73acfef55dde98a/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688526158, 1798688526514, 'portable_json', 'ark', 1798688526533);
INSERT INTO dbos.operation_outputs VALUES ('3807eb34200dee5bca46697c8843e5c2/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688526151, 1798688526614, 'portable_json', 'ark', 1798688526625);
INSERT INTO dbos.operation_outputs VALUES ('45ae87d016c7b8d1063f5c4ad68b790e/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688526896, 1798688527217, 'portable_json', 'ark', 1798688527227);
INSERT INTO dbos.operation_outputs VALUES ('b88a0ad362655b9f664a47cf9042e5c3/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688527125, 1798688527316, 'portable_json', 'ark', 1798688527325);
INSERT INTO dbos.operation_outputs VALUES ('d19af4ca2ac8b41e7b4407418f26f4c5/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688527548, 1798688527630, 'portable_json', 'ark', 1798688527632);
INSERT INTO dbos.operation_outputs VALUES ('d8bc7960277b336b289e84c4c1ff79e8/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688527546, 1798688527796, 'portable_json', 'ark', 1798688527803);
INSERT INTO dbos.operation_outputs VALUES ('11ff4dfa78302de1f42232486fa30217/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688528075, 1798688528298, 'portable_json', 'ark', 1798688528301);
INSERT INTO dbos.operation_outputs VALUES ('7b15caecedb4b412fa5c7e531bd3ea4e/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688528580, 1798688528877, 'portable_json', 'ark', 1798688528883);
INSERT INTO dbos.operation_outputs VALUES ('5fe060e7-3e58-41b8-9e0c-eb72e66108bf/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688529361, 1798688535926, 'portable_json', 'ark', 1798688535929);
INSERT INTO dbos.operation_outputs VALUES ('2cf377c7-9590-4bc8-a55c-1917cf25c202/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688536189, 1798688536296, 'portable_json', 'ark', 1798688536307);
INSERT INTO dbos.operation_outputs VALUES ('c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688536556, 1798688541634, 'portable_json', 'ark', 1798688541635);
INSERT INTO dbos.operation_outputs VALUES ('9369f3d0-5fb7-4af1-b4e6-fa0062fb256b/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688541836, 1798688546798, 'portable_json', 'ark', 1798688546800);
INSERT INTO dbos.operation_outputs VALUES ('86cec921-9343-4d78-a043-d8ab64b71862/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688547061, 1798688547157, 'portable_json', 'ark', 1798688547164);
INSERT INTO dbos.operation_outputs VALUES ('69841111-495c-43ba-b312-1bbdc30a8ad8/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688547491, 1798688552066, 'portable_json', 'ark', 1798688552070);
INSERT INTO dbos.operation_outputs VALUES ('85d83c22-3853-433b-b455-82361da05bfe/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688552331, 1798688552569, 'portable_json', 'ark', 1798688552571);
INSERT INTO dbos.operation_outputs VALUES ('fd410741-04af-43b3-93ab-2b83f7b58679/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688552822, 1798688553467, 'portable_json', 'ark', 1798688553472);
INSERT INTO dbos.operation_outputs VALUES ('9f5589e7-b520-4180-9538-0d5cfa01c8aa/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688553722, 1798688553791, 'portable_json', 'ark', 1798688553795);
INSERT INTO dbos.operation_outputs VALUES ('6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688553979, 1798688554240, 'portable_json', 'ark', 1798688554242);
INSERT INTO dbos.operation_outputs VALUES ('812bff78-71d7-4f1f-be3e-5571791dc609/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688554422, 1798688555065, 'portable_json', 'ark', 1798688555077);
INSERT INTO dbos.operation_outputs VALUES ('ef16e4ee-3781-4799-9d4b-d28fa3ab8793/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688555317, 1798688555366, 'portable_json', 'ark', 1798688555377);
INSERT INTO dbos.operation_outputs VALUES ('913b7836-7971-4846-9f50-32a8f244156c/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688555662, 1798688564573, 'portable_json', 'ark', 1798688564580);
INSERT INTO dbos.operation_outputs VALUES ('ee9150ab-0418-4d77-8764-fd68f1ed7ee2/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688555659, 1798688565431, 'portable_json', 'ark', 1798688565443);
INSERT INTO dbos.operation_outputs VALUES ('691dff87-300b-4b03-980a-4b04aa96ae29/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688555893, 1798688565464, 'portable_json', 'ark', 1798688565465);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/0', 1, 'ark_job_step', 'null', NULL, NULL, 1798688565658, 1798688565714, 'portable_json', 'ark', 1798688565720);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/1', 1, 'ark_job_step', 'null', NULL, NULL, 1798688565873, 1798688565921, 'portable_json', 'ark', 1798688565922);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/2', 1, 'ark_job_step', 'null', NULL, NULL, 1798688566029, 1798688566090, 'portable_json', 'ark', 1798688566092);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/3', 1, 'ark_job_step', 'null', NULL, NULL, 1798688566218, 1798688566261, 'portable_json', 'ark', 1798688566262);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/4', 1, 'ark_job_step', 'null', NULL, NULL, 1798688566412, 1798688566465, 'portable_json', 'ark', 1798688566470);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/5', 1, 'ark_job_step', 'null', NULL, NULL, 1798688566611, 1798688566681, 'portable_json', 'ark', 1798688566683);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/6', 1, 'ark_job_step', 'null', NULL, NULL, 1798688566889, 1798688566978, 'portable_json', 'ark', 1798688566982);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/7', 1, 'ark_job_step', 'null', NULL, NULL, 1798688567209, 1798688567278, 'portable_json', 'ark', 1798688567279);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/8', 1, 'ark_job_step', 'null', NULL, NULL, 1798688567637, 1798688567730, 'portable_json', 'ark', 1798688567731);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/9', 1, 'ark_job_step', 'null', NULL, NULL, 1798688568093, 1798688568154, 'portable_json', 'ark', 1798688568157);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/10', 1, 'ark_job_step', 'null', NULL, NULL, 1798688568521, 1798688568553, 'portable_json', 'ark', 1798688568558);
INSERT INTO dbos.operation_outputs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/11', 1, 'ark_job_step', 'null', NULL, NULL, 1798688569446, 1798688569520, 'portable_json', 'ark', 1798688569523);
INSERT INTO dbos.queues VALUES ('f7d712e2-6f9a-4449-9c3c-5bcf3cbaef90', 'issues', NULL, 8, NULL, NULL, true, true, 0.5, 1798688524312, 1798688524309, 'ark', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('58734206-b435-4ba9-8bc4-d20ee7b79813', 'history', NULL, 2, NULL, NULL, true, true, 0.5, 1798688524473, 1798688524470, 'ark', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('adecb6b2-c58a-4c1d-b4fd-b09bd25e3a1d', 'upkeep', NULL, 3, NULL, NULL, true, true, 0.5, 1798688524577, 1798688524570, 'ark', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('3807eb34200dee5bca46697c8843e5c2/0', '{"namedArgs":{},"positionalArgs":["3807eb34200dee5bca46697c8843e5c2",0]}', 1798688525830);
INSERT INTO dbos.workflow_input VALUES ('fa54bf1b7ede6d67d73acfef55dde98a/0', '{"namedArgs":{},"positionalArgs":["fa54bf1b7ede6d67d73acfef55dde98a",0]}', 1798688525874);
INSERT INTO dbos.workflow_input VALUES ('45ae87d016c7b8d1063f5c4ad68b790e/0', '{"namedArgs":{},"positionalArgs":["45ae87d016c7b8d1063f5c4ad68b790e",0]}', 1798688526630);
INSERT INTO dbos.workflow_input VALUES ('b88a0ad362655b9f664a47cf9042e5c3/0', '{"namedArgs":{},"positionalArgs":["b88a0ad362655b9f664a47cf9042e5c3",0]}', 1798688526837);
INSERT INTO dbos.workflow_input VALUES ('d19af4ca2ac8b41e7b4407418f26f4c5/0', '{"namedArgs":{},"positionalArgs":["d19af4ca2ac8b41e7b4407418f26f4c5",0]}', 1798688527374);
INSERT INTO dbos.workflow_input VALUES ('d8bc7960277b336b289e84c4c1ff79e8/0', '{"namedArgs":{},"positionalArgs":["d8bc7960277b336b289e84c4c1ff79e8",0]}', 1798688527399);
INSERT INTO dbos.workflow_input VALUES ('11ff4dfa78302de1f42232486fa30217/0', '{"namedArgs":{},"positionalArgs":["11ff4dfa78302de1f42232486fa30217",0]}', 1798688527930);
INSERT INTO dbos.workflow_input VALUES ('7b15caecedb4b412fa5c7e531bd3ea4e/0', '{"namedArgs":{},"positionalArgs":["7b15caecedb4b412fa5c7e531bd3ea4e",0]}', 1798688528390);
INSERT INTO dbos.workflow_input VALUES ('5fe060e7-3e58-41b8-9e0c-eb72e66108bf/0', '{"namedArgs":{},"positionalArgs":["5fe060e7-3e58-41b8-9e0c-eb72e66108bf",0]}', 1798688529187);
INSERT INTO dbos.workflow_input VALUES ('2cf377c7-9590-4bc8-a55c-1917cf25c202/0', '{"namedArgs":{},"positionalArgs":["2cf377c7-9590-4bc8-a55c-1917cf25c202",0]}', 1798688536061);
INSERT INTO dbos.workflow_input VALUES ('c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc/0', '{"namedArgs":{},"positionalArgs":["c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc",0]}', 1798688536441);
INSERT INTO dbos.workflow_input VALUES ('9369f3d0-5fb7-4af1-b4e6-fa0062fb256b/0', '{"namedArgs":{},"positionalArgs":["9369f3d0-5fb7-4af1-b4e6-fa0062fb256b",0]}', 1798688541761);
INSERT INTO dbos.workflow_input VALUES ('86cec921-9343-4d78-a043-d8ab64b71862/0', '{"namedArgs":{},"positionalArgs":["86cec921-9343-4d78-a043-d8ab64b71862",0]}', 1798688546908);
INSERT INTO dbos.workflow_input VALUES ('69841111-495c-43ba-b312-1bbdc30a8ad8/0', '{"namedArgs":{},"positionalArgs":["69841111-495c-43ba-b312-1bbdc30a8ad8",0]}', 1798688547300);
INSERT INTO dbos.workflow_input VALUES ('85d83c22-3853-433b-b455-82361da05bfe/0', '{"namedArgs":{},"positionalArgs":["85d83c22-3853-433b-b455-82361da05bfe",0]}', 1798688552173);
INSERT INTO dbos.workflow_input VALUES ('fd410741-04af-43b3-93ab-2b83f7b58679/0', '{"namedArgs":{},"positionalArgs":["fd410741-04af-43b3-93ab-2b83f7b58679",0]}', 1798688552691);
INSERT INTO dbos.workflow_input VALUES ('9f5589e7-b520-4180-9538-0d5cfa01c8aa/0', '{"namedArgs":{},"positionalArgs":["9f5589e7-b520-4180-9538-0d5cfa01c8aa",0]}', 1798688553594);
INSERT INTO dbos.workflow_input VALUES ('6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1/0', '{"namedArgs":{},"positionalArgs":["6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1",0]}', 1798688553892);
INSERT INTO dbos.workflow_input VALUES ('812bff78-71d7-4f1f-be3e-5571791dc609/0', '{"namedArgs":{},"positionalArgs":["812bff78-71d7-4f1f-be3e-5571791dc609",0]}', 1798688554319);
INSERT INTO dbos.workflow_input VALUES ('ef16e4ee-3781-4799-9d4b-d28fa3ab8793/0', '{"namedArgs":{},"positionalArgs":["ef16e4ee-3781-4799-9d4b-d28fa3ab8793",0]}', 1798688555203);
INSERT INTO dbos.workflow_input VALUES ('913b7836-7971-4846-9f50-32a8f244156c/0', '{"namedArgs":{},"positionalArgs":["913b7836-7971-4846-9f50-32a8f244156c",0]}', 1798688555485);
INSERT INTO dbos.workflow_input VALUES ('ee9150ab-0418-4d77-8764-fd68f1ed7ee2/0', '{"namedArgs":{},"positionalArgs":["ee9150ab-0418-4d77-8764-fd68f1ed7ee2",0]}', 1798688555497);
INSERT INTO dbos.workflow_input VALUES ('691dff87-300b-4b03-980a-4b04aa96ae29/0', '{"namedArgs":{},"positionalArgs":["691dff87-300b-4b03-980a-4b04aa96ae29",0]}', 1798688555626);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/0', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",0]}', 1798688565570);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/1', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",1]}', 1798688565803);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/2', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",2]}', 1798688565973);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/3', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",3]}', 1798688566150);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/4', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",4]}', 1798688566343);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/5', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",5]}', 1798688566518);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/6', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",6]}', 1798688566770);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/7', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",7]}', 1798688567084);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/8', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",8]}', 1798688567568);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/9', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",9]}', 1798688568027);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/10', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",10]}', 1798688568438);
INSERT INTO dbos.workflow_input VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/11', '{"namedArgs":{},"positionalArgs":["bce152c8-4d27-4888-ae4c-1ec41bb15b62",11]}', 1798688569295);
INSERT INTO dbos.workflow_input VALUES ('8111a66a-6d67-42ac-b7c1-ed813071a3f3/0', '{"namedArgs":{},"positionalArgs":["8111a66a-6d67-42ac-b7c1-ed813071a3f3",0]}', 1798688569600);
INSERT INTO dbos.workflow_input VALUES ('103e4c38-e027-4ef3-8c41-cfe7321458c6/0', '{"namedArgs":{},"positionalArgs":["103e4c38-e027-4ef3-8c41-cfe7321458c6",0]}', 1798688572486);
INSERT INTO dbos.workflow_input VALUES ('fa741315-eff5-4454-ab0e-64c1c96c0544/0', '{"namedArgs":{},"positionalArgs":["fa741315-eff5-4454-ab0e-64c1c96c0544",0]}', 1798688572758);
INSERT INTO dbos.workflow_input VALUES ('254e4848-5a82-4cc3-8bbd-97374d3f7155/0', '{"namedArgs":{},"positionalArgs":["254e4848-5a82-4cc3-8bbd-97374d3f7155",0]}', 1798688573047);
INSERT INTO dbos.workflow_output VALUES ('fa54bf1b7ede6d67d73acfef55dde98a/0', 'null', NULL, 1798688526588);
INSERT INTO dbos.workflow_output VALUES ('3807eb34200dee5bca46697c8843e5c2/0', 'null', NULL, 1798688526635);
INSERT INTO dbos.workflow_output VALUES ('45ae87d016c7b8d1063f5c4ad68b790e/0', 'null', NULL, 1798688527255);
INSERT INTO dbos.workflow_output VALUES ('b88a0ad362655b9f664a47cf9042e5c3/0', 'null', NULL, 1798688527339);
INSERT INTO dbos.workflow_output VALUES ('d19af4ca2ac8b41e7b4407418f26f4c5/0', 'null', NULL, 1798688527643);
INSERT INTO dbos.workflow_output VALUES ('d8bc7960277b336b289e84c4c1ff79e8/0', 'null', NULL, 1798688527824);
INSERT INTO dbos.workflow_output VALUES ('11ff4dfa78302de1f42232486fa30217/0', 'null', NULL, 1798688528309);
INSERT INTO dbos.workflow_output VALUES ('7b15caecedb4b412fa5c7e531bd3ea4e/0', 'null', NULL, 1798688528911);
INSERT INTO dbos.workflow_output VALUES ('5fe060e7-3e58-41b8-9e0c-eb72e66108bf/0', 'null', NULL, 1798688535934);
INSERT INTO dbos.workflow_output VALUES ('2cf377c7-9590-4bc8-a55c-1917cf25c202/0', 'null', NULL, 1798688536334);
INSERT INTO dbos.workflow_output VALUES ('c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc/0', 'null', NULL, 1798688541643);
INSERT INTO dbos.workflow_output VALUES ('9369f3d0-5fb7-4af1-b4e6-fa0062fb256b/0', 'null', NULL, 1798688546817);
INSERT INTO dbos.workflow_output VALUES ('86cec921-9343-4d78-a043-d8ab64b71862/0', 'null', NULL, 1798688547197);
INSERT INTO dbos.workflow_output VALUES ('69841111-495c-43ba-b312-1bbdc30a8ad8/0', 'null', NULL, 1798688552101);
INSERT INTO dbos.workflow_output VALUES ('85d83c22-3853-433b-b455-82361da05bfe/0', 'null', NULL, 1798688552582);
INSERT INTO dbos.workflow_output VALUES ('fd410741-04af-43b3-93ab-2b83f7b58679/0', 'null', NULL, 1798688553486);
INSERT INTO dbos.workflow_output VALUES ('9f5589e7-b520-4180-9538-0d5cfa01c8aa/0', 'null', NULL, 1798688553806);
INSERT INTO dbos.workflow_output VALUES ('6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1/0', 'null', NULL, 1798688554262);
INSERT INTO dbos.workflow_output VALUES ('812bff78-71d7-4f1f-be3e-5571791dc609/0', 'null', NULL, 1798688555093);
INSERT INTO dbos.workflow_output VALUES ('ef16e4ee-3781-4799-9d4b-d28fa3ab8793/0', 'null', NULL, 1798688555382);
INSERT INTO dbos.workflow_output VALUES ('913b7836-7971-4846-9f50-32a8f244156c/0', 'null', NULL, 1798688564605);
INSERT INTO dbos.workflow_output VALUES ('ee9150ab-0418-4d77-8764-fd68f1ed7ee2/0', 'null', NULL, 1798688565450);
INSERT INTO dbos.workflow_output VALUES ('691dff87-300b-4b03-980a-4b04aa96ae29/0', 'null', NULL, 1798688565472);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/0', 'null', NULL, 1798688565727);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/1', 'null', NULL, 1798688565931);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/2', 'null', NULL, 1798688566106);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/3', 'null', NULL, 1798688566270);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/4', 'null', NULL, 1798688566474);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/5', 'null', NULL, 1798688566696);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/6', 'null', NULL, 1798688566992);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/7', 'null', NULL, 1798688567291);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/8', 'null', NULL, 1798688567750);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/9', 'null', NULL, 1798688568168);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/10', 'null', NULL, 1798688568566);
INSERT INTO dbos.workflow_output VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/11', 'null', NULL, 1798688569534);
INSERT INTO dbos.workflow_status VALUES ('5fe060e7-3e58-41b8-9e0c-eb72e66108bf/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688529182, 1798688535934, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688529282, NULL, 0, '5000000026:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688535934, 'null', NULL, NULL, false, 'ark', '8790b897-e611-4e70-b8c1-4a36b2b48d7d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('fa54bf1b7ede6d67d73acfef55dde98a/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688525865, 1798688526588, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688526053, NULL, 0, 'digests', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688526588, 'null', NULL, NULL, false, 'ark', '82d5b19f-7d8f-4877-b989-3027fc55c9e0', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('3807eb34200dee5bca46697c8843e5c2/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688525817, 1798688526635, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688526053, NULL, 0, 'deliveries', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688526635, 'null', NULL, NULL, false, 'ark', 'a87987d5-7abb-4e47-b101-022e14963421', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('45ae87d016c7b8d1063f5c4ad68b790e/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688526624, 1798688527255, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688526723, NULL, 0, 'prune', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688527255, 'null', NULL, NULL, false, 'ark', '1508bea2-f37d-4ab3-9df7-6a36bb217fa9', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('b88a0ad362655b9f664a47cf9042e5c3/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688526819, 1798688527339, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688526986, NULL, 0, 'installations', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688527339, 'null', NULL, NULL, false, 'ark', 'e6fd6973-6304-4446-a3cd-193a75f34b3c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('d19af4ca2ac8b41e7b4407418f26f4c5/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688527368, 1798688527643, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688527475, NULL, 0, 'second-chances', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688527643, 'null', NULL, NULL, false, 'ark', '9035f309-021d-4d22-b170-d0732008a648', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('d8bc7960277b336b289e84c4c1ff79e8/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688527392, 1798688527824, 'ark-1', '', NULL, NULL, 1, 'upkeep', NULL, NULL, NULL, 1798688527475, NULL, 0, 'installation:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688527824, 'null', NULL, NULL, false, 'ark', 'e5c6bd2b-65cb-4051-a4f3-06fdc9997363', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('11ff4dfa78302de1f42232486fa30217/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688527927, 1798688528309, 'ark-1', '', NULL, NULL, 1, 'history', NULL, NULL, NULL, 1798688528010, NULL, 0, 'history:5000000026', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688528309, 'null', NULL, NULL, false, 'ark', '9412ea93-229c-4bd7-9320-7add08fc9180', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('7b15caecedb4b412fa5c7e531bd3ea4e/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688528389, 1798688528911, 'ark-1', '', NULL, NULL, 1, 'history', NULL, NULL, NULL, 1798688528506, NULL, 0, 'history:5000000027', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688528911, 'null', NULL, NULL, false, 'ark', '63cf4cd8-0868-4f9e-9734-99ee3ab32310', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('2cf377c7-9590-4bc8-a55c-1917cf25c202/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688536059, 1798688536334, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688536125, NULL, 0, '5000000026:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688536334, 'null', NULL, NULL, false, 'ark', '3efbd95e-26d6-4196-b446-061a3610f022', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688536440, 1798688541643, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688536517, NULL, 0, '5000000026:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688541643, 'null', NULL, NULL, false, 'ark', '48595bcc-96fc-4563-8b29-705f9ded4a32', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('9369f3d0-5fb7-4af1-b4e6-fa0062fb256b/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688541758, 1798688546817, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688541809, NULL, 0, '5000000026:2', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688546817, 'null', NULL, NULL, false, 'ark', '0ac5b642-3818-4feb-8a51-febff0944f2a', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('86cec921-9343-4d78-a043-d8ab64b71862/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688546907, 1798688547197, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688546980, NULL, 0, '5000000026:2', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688547197, 'null', NULL, NULL, false, 'ark', 'bae730ff-d398-423c-921e-defcaf70a999', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('69841111-495c-43ba-b312-1bbdc30a8ad8/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688547295, 1798688552101, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688547399, NULL, 0, '5000000026:2', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688552101, 'null', NULL, NULL, false, 'ark', '7e7b1d32-827b-4bd2-a46e-a7b600ecd566', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('85d83c22-3853-433b-b455-82361da05bfe/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688552172, 1798688552582, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688552248, NULL, 0, '5000000026:3', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688552582, 'null', NULL, NULL, false, 'ark', '2e9dd468-6f84-4419-b135-28aa7bad0126', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('fd410741-04af-43b3-93ab-2b83f7b58679/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688552689, 1798688553486, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688552764, NULL, 0, '5000000026:3', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688553486, 'null', NULL, NULL, false, 'ark', 'c2e12fc3-9011-4cdb-b886-b51bdea38df3', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('9f5589e7-b520-4180-9538-0d5cfa01c8aa/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688553591, 1798688553806, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688553657, NULL, 0, '5000000026:3', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688553806, 'null', NULL, NULL, false, 'ark', 'db222522-b432-41e1-9049-01dff0da090f', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688553890, 1798688554262, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688553934, NULL, 0, '5000000026:4', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688554262, 'null', NULL, NULL, false, 'ark', '4bc612ea-eaf2-457d-a390-a7a4e1e9942f', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('812bff78-71d7-4f1f-be3e-5571791dc609/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688554319, 1798688555093, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688554370, NULL, 0, '5000000026:4', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688555093, 'null', NULL, NULL, false, 'ark', 'f1e02285-1f61-4eca-926b-4920cd13fd83', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('ef16e4ee-3781-4799-9d4b-d28fa3ab8793/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688555202, 1798688555382, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688555250, NULL, 0, '5000000026:4', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688555382, 'null', NULL, NULL, false, 'ark', '0682fbf8-2691-460c-8cd7-17d382e51a77', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('913b7836-7971-4846-9f50-32a8f244156c/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688555477, 1798688564605, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688555592, NULL, 0, '5000000026:5', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688564605, 'null', NULL, NULL, false, 'ark', '9e8dbc21-49af-408c-b934-a48d9109a235', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('ee9150ab-0418-4d77-8764-fd68f1ed7ee2/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688555496, 1798688565450, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688555592, NULL, 0, '5000000026:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688565450, 'null', NULL, NULL, false, 'ark', '0aa9702f-0ed5-4674-af90-901acc2d2d33', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('691dff87-300b-4b03-980a-4b04aa96ae29/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688555607, 1798688565472, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688555764, NULL, 0, '5000000027:1', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688565472, 'null', NULL, NULL, false, 'ark', '812d28d2-123b-4376-8f47-fb0179a3e62a', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/0', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688565567, 1798688565727, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688565610, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688565727, 'null', NULL, NULL, false, 'ark', '6f9c115f-4629-46d6-9597-266a4424c51c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/1', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688565796, 1798688565931, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688565835, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688565931, 'null', NULL, NULL, false, 'ark', '58003d7f-e21e-4fc5-b1a8-f766a503ffc7', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/2', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688565971, 1798688566106, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688566002, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688566106, 'null', NULL, NULL, false, 'ark', '360c1393-28e5-401a-88a3-5b24878b59d5', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/3', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688566147, 1798688566270, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688566184, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688566270, 'null', NULL, NULL, false, 'ark', 'abd97a6a-c587-43e1-afe7-bfad06a647da', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/4', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688566338, 1798688566474, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688566376, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688566474, 'null', NULL, NULL, false, 'ark', '8e250cc2-e0a8-4b4d-9bf2-7e98d936e46e', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/7', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688567084, 1798688567291, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688567150, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688567291, 'null', NULL, NULL, false, 'ark', '03320b75-5832-4bb5-b680-7b13c63c6b6f', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/8', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688567568, 1798688567750, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688567596, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688567750, 'null', NULL, NULL, false, 'ark', '1004fa52-9dc0-41e1-969b-58ddb4ed8ad3', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('fa741315-eff5-4454-ab0e-64c1c96c0544/0', 'PENDING', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688572758, 1798688572806, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688572806, NULL, 0, '5000000026:9', NULL, 'b7759358-f9e6-4927-97bb-965bff51c41a', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'ark', 'c19f9d05-4a79-4e54-9f26-05feb2ce8ee1', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('254e4848-5a82-4cc3-8bbd-97374d3f7155/0', 'PENDING', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688573046, 1798688573117, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688573117, NULL, 0, '5000000026:10', NULL, '61092d61-4734-4154-b04f-36e7e5421f8e', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'ark', '6be83917-14f2-4c2c-aa86-3e3827fd1f99', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/5', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688566515, 1798688566696, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688566569, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688566696, 'null', NULL, NULL, false, 'ark', '5ae0c166-c9c0-4001-9bb1-66226d9b6621', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/6', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688566767, 1798688566992, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688566836, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688566992, 'null', NULL, NULL, false, 'ark', '7bb79f52-8c24-44ae-8b54-fbdf0c9ee194', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('8111a66a-6d67-42ac-b7c1-ed813071a3f3/0', 'PENDING', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688569592, 1798688569681, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688569681, NULL, 0, '5000000026:7', NULL, 'f99bfea0-1007-4692-8494-274caa6cab95', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'ark', '4ea83e3d-dce0-46a2-85c1-2e71db684125', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/9', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688568026, 1798688568168, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688568062, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688568168, 'null', NULL, NULL, false, 'ark', '32b180cc-c30e-4a3f-a113-86b350cf9cd3', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/11', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688569294, 1798688569534, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688569381, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688569534, 'null', NULL, NULL, false, 'ark', 'a84cf8cd-8fbe-4d72-a066-6e525f3f285c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('103e4c38-e027-4ef3-8c41-cfe7321458c6/0', 'PENDING', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688572476, 1798688572544, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688572544, NULL, 0, '5000000026:8', NULL, '5ac9d17d-dcbd-4ed5-a33e-411b92cfe155', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'ark', '09b9d792-2bff-492e-8bff-d0cf378906e0', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62/10', 'SUCCESS', 'ark_job', NULL, NULL, NULL, NULL, NULL, NULL, 'ark-f67a4836-22f6-49b4-bbac-cbf93baa622b', 1798688568437, 1798688568566, 'ark-1', '', NULL, NULL, 1, 'issues', NULL, NULL, NULL, 1798688568481, NULL, 0, '5000000026:6', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798688568566, 'null', NULL, NULL, false, 'ark', '725ec473-1a7e-496c-8525-5820d953b479', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0002');
INSERT INTO public.case_revisions VALUES (5000000027, '9cdf42b1ec01450aaa1df96edb764393', 1, 0);
INSERT INTO public.case_revisions VALUES (5000000026, '62a6e526286a44d9b93dcd195f37c7ca', 11, 0);
INSERT INTO public.cases VALUES (5000000026, 2, 4, 'Jobs are stuck in running forever after the worker is killed', 'issue', 'open', NULL, '2026-12-31 03:42:21', NULL, NULL, NULL, 'orphaned-status', '', 0, 'dismissed', NULL, 1, '\x89a30c008973300129d5900149aed80249e47203c912a30339cd2a05496cce058907e20539c88908c977f408a9dfa4090910cd09294e9e0e1a98d40ed018ee1019ae8c1159ec57161b1f1c1b8988a31ce940241fe1e1c68001e0838361ce388401a0ea84417ed785c17cd38730da928881349889a1c2cf8de152588e414c318f81645c9041abcb9081077b9181a6e992e10d0094e1f08f956112ea9581ae4898d0d95599a1cf7999f068d099e1de569a5097a99b615fd29c11164b9d3028079f104e91a1b039faa130aa63a230ad13a330cd2aa510e893a550bfc5a5b095fca6b0ac39a7d0f882a710be21a8b06728a8101954a81010cda9d08de9a9f00d6daab0af6eaaf000e2aa90cd1cac10545bac704562adb01707ae108723aed09a58aeb0b86db2105b78b290f319b39079b4b4f031cdb4300695b5d0f24bb6f0b624b870b6b5b8d02ff5b9f0ac7eba1039e9bdf0822bbeb0c99ebf50edb3bf', '\x');
INSERT INTO public.cases VALUES (5000000026, 3, 6, 'No notifications since this morning', 'issue', 'open', NULL, '2026-12-31 03:42:32', NULL, NULL, NULL, 'latched-guard', '', 1, 'confirmed', NULL, 1, '\x50c1aa0170ad610e907e0510f00345159025bd8150e5b283f0bf7e9ff0c776a150c1aaa110b2d9a130aa63a2307a84a230e5e9a2d088fda2908165a5b0884aa6103598a6d0939aa6507483acd0d85dadf06904aef0a5bfae907e05b0f0a471b250549fb5700186b6b01f91b8f0af12b9b0b4c1baf044d0bdf0822bbe505387be107de8bf', '\x');
INSERT INTO public.cases VALUES (5000000026, 4, 8, 'Typo on the pricing page', 'issue', 'open', NULL, '2026-12-31 03:42:33', NULL, NULL, NULL, '', '', 0, NULL, NULL, 1, '\x10c45601f0c67701292de203a9129405c9f8ca07a9b1f907305b0419490c731a50708586f0ccdd882183d692213ab994612de89b0195d09c10c456a1f0c677a1b0ac39a7d09a58aeb065c0ae90b138af50ff21b1507644b1b0be45b4f0cdf6b690c754b9b0cbd1b9505f1bbcd05bb3bdf0822bbe', '\x');
INSERT INTO public.cases VALUES (5000000026, 5, 9, 'Check who holds the lock', 'pull', 'closed', NULL, '2026-12-31 03:42:35', '2026-12-31 03:42:35', NULL, NULL, '', '', 0, NULL, NULL, 1, '\x7082d511d061f311f0a041193054c71af0dce580d01da283d0d06497d0d4dfa270246ea3304d56a4b0ac39a710fe47a9108530aa304071ac90bda0acd09a58aef03151afd061f3b1f0a041b9301476ba307232bc90f2fbbe', '\x');
INSERT INTO public.cases VALUES (5000000027, 1, 1, 'Daemon will not start after a crash: stale PID file', 'issue', 'open', NULL, '2026-12-31 03:42:35', NULL, NULL, NULL, 'stale-lock', '', 0.989999322129471, NULL, NULL, 1, '\xb0aebf00897c2703c912a303a97fe20439c889084995b0084924e708697bb509b99d180ae951480c09edfc0cf9ccba0d0998d40ef9b12a0f5954091109344011ca61f31109bb66131ac2e613894d3815e90345158924cb1af91b1e1d09ec481f61ae3448a1091e8042985f808199c88181951482a1f36984e1188184d057cd8581c5f08550d7608661661687013d458821459289d07d5e8a70d8e18c81bb918d611dc48de163338e61848c8f61039d90e1cf3995812fc895a105d795016bee9570b4ae9770d1399a21d60a9c81f3109dc146a29e5052b59e612fe69e70e169a1b039faa1b045e7a270a89aa390026ba4f062e9a4b0884aa6705f7da8f03508a930fc69ab10545bacb0bbedac30f2bcadb01707ae50362ab0902840b0d04763b2d0efcdb2f09ddbb250f285b3108b93b390179fb310c2e6b3300695b5f0ee8cba90426bbb306d97bbd0c9d7bc506d7ebe9042f8be', '\xf18b84b80741a573');
INSERT INTO public.cases VALUES (5000000026, 1, 10, 'Daemon will not start after a crash: stale PID file', 'issue', 'closed', 'completed', '2026-12-31 03:42:08', '2026-12-31 03:42:35', 5, NULL, 'stale-lock', '', 1, 'confirmed', NULL, 1, '\xb0aebf00897c2703c912a303a97fe20439c889084995b0084924e708697bb509b99d180ae951480c09edfc0cf9ccba0d0998d40ef9b12a0f5954091109344011ca61f31109bb66131ac2e613894d3815e90345158924cb1af91b1e1d09ec481f61ae3448a1091e8042985f808199c88181951482a1f36984e1188184d057cd8581c5f08550d7608661661687013d458821459289d07d5e8a70d8e18c81bb918d611dc48de163338e61848c8f61039d90e1cf3995812fc895a105d795016bee9570b4ae9770d1399a21d60a9c81f3109dc146a29e5052b59e612fe69e70e169a1b039faa1b045e7a270a89aa390026ba4f062e9a4b0884aa6705f7da8f03508a930fc69ab10545bacb0bbedac30f2bcadb01707ae50362ab0902840b0d04763b2d0efcdb2f09ddbb250f285b3108b93b390179fb310c2e6b3300695b5f0ee8cba90426bbb306d97bbd0c9d7bc506d7ebe9042f8be', '\xf18b84b80741a573');
INSERT INTO public.cases VALUES (5000000026, 7, 11, 'Daemon will not start after a crash: stale PID file', 'issue', 'open', NULL, '2026-12-31 03:42:49', NULL, NULL, NULL, 'stale-lock', '', 0.989999322129471, NULL, 1, 1, '\xb0aebf00897c2703c912a303a97fe20439c889084995b0084924e708697bb509b99d180ae951480c09edfc0cf9ccba0d0998d40ef9b12a0f5954091109344011ca61f31109bb66131ac2e613894d3815e90345158924cb1af91b1e1d09ec481f61ae3448a1091e8042985f808199c88181951482a1f36984e1188184d057cd8581c5f08550d7608661661687013d458821459289d07d5e8a70d8e18c81bb918d611dc48de163338e61848c8f61039d90e1cf3995812fc895a105d795016bee9570b4ae9770d1399a21d60a9c81f3109dc146a29e5052b59e612fe69e70e169a1b039faa1b045e7a270a89aa390026ba4f062e9a4b0884aa6705f7da8f03508a930fc69ab10545bacb0bbedac30f2bcadb01707ae50362ab0902840b0d04763b2d0efcdb2f09ddbb250f285b3108b93b390179fb310c2e6b3300695b5f0ee8cba90426bbb306d97bbd0c9d7bc506d7ebe9042f8be', '\xf18b84b80741a573');
INSERT INTO public.checkpoints VALUES ('deliveries', '2026-12-31 03:42:06.263487');
INSERT INTO public.commands VALUES (5000000026, 4500000033, 4, 245448194, '2026-12-31 03:42:34.514232');
INSERT INTO public.installations VALUES (1, 0, 1798688572.2297666);
INSERT INTO public.jobs VALUES ('fa54bf1b7ede6d67d73acfef55dde98a', 'digests', 'digests', 'upkeep', 0, NULL, '{}', 'done', 1798688524.6560135, 1798688524.6560144, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('3807eb34200dee5bca46697c8843e5c2', 'deliveries', 'deliveries', 'upkeep', 0, NULL, '{}', 'done', 1798688524.6208835, 1798688524.620885, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('c1a3c6b4-9f10-49e5-a76e-adc27ef7c7bc', 'command', '5000000026:1', 'issues', 1, 5000000026, '{}', 'done', 1798688536.3385282, 1798688536.3385293, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('45ae87d016c7b8d1063f5c4ad68b790e', 'prune', 'prune', 'upkeep', 0, NULL, '{}', 'done', 1798688524.6710134, 1798688524.671014, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('b88a0ad362655b9f664a47cf9042e5c3', 'installations', 'installations', 'upkeep', 0, NULL, '{}', 'done', 1798688524.6844852, 1798688524.6844864, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('9f5589e7-b520-4180-9538-0d5cfa01c8aa', 'tidy', '5000000026:3', 'issues', 1, 5000000026, '{}', 'done', 1798688553.3080122, 1798688553.3080137, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('d19af4ca2ac8b41e7b4407418f26f4c5', 'second-chances', 'second-chances', 'upkeep', 0, NULL, '{}', 'done', 1798688524.7059264, 1798688524.7059274, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('d8bc7960277b336b289e84c4c1ff79e8', 'installation', 'installation:1', 'upkeep', 1, NULL, '{}', 'done', 1798688527.2512076, 1798688527.2512085, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('11ff4dfa78302de1f42232486fa30217', 'history', 'history:5000000026', 'history', 1, 5000000026, '{}', 'done', 1798688527.6864367, 1798688527.6864378, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('9369f3d0-5fb7-4af1-b4e6-fa0062fb256b', 'issue', '5000000026:2', 'issues', 1, 5000000026, '{}', 'done', 1798688541.6864316, 1798688541.6864328, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('7b15caecedb4b412fa5c7e531bd3ea4e', 'history', 'history:5000000027', 'history', 1, 5000000027, '{}', 'done', 1798688527.7178237, 1798688527.7178247, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('5fe060e7-3e58-41b8-9e0c-eb72e66108bf', 'issue', '5000000026:1', 'issues', 1, 5000000026, '{}', 'done', 1798688528.9306173, 1798688528.9306185, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('2cf377c7-9590-4bc8-a55c-1917cf25c202', 'tidy', '5000000026:1', 'issues', 1, 5000000026, '{}', 'done', 1798688535.761345, 1798688535.761346, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('86cec921-9343-4d78-a043-d8ab64b71862', 'tidy', '5000000026:2', 'issues', 1, 5000000026, '{}', 'done', 1798688546.5343728, 1798688546.5343735, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('69841111-495c-43ba-b312-1bbdc30a8ad8', 'command', '5000000026:2', 'issues', 1, 5000000026, '{}', 'done', 1798688547.1618817, 1798688547.161885, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('85d83c22-3853-433b-b455-82361da05bfe', 'issue', '5000000026:3', 'issues', 1, 5000000026, '{}', 'done', 1798688552.1053636, 1798688552.105365, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('6a78172f-7ed4-4fc8-a9af-0bb6afce9bd1', 'issue', '5000000026:4', 'issues', 1, 5000000026, '{}', 'done', 1798688553.8154345, 1798688553.8154352, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('fd410741-04af-43b3-93ab-2b83f7b58679', 'command', '5000000026:3', 'issues', 1, 5000000026, '{}', 'done', 1798688552.601565, 1798688552.6015656, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('913b7836-7971-4846-9f50-32a8f244156c', 'issue', '5000000026:5', 'issues', 1, 5000000026, '{}', 'done', 1798688555.3971088, 1798688555.3971093, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('812bff78-71d7-4f1f-be3e-5571791dc609', 'command', '5000000026:4', 'issues', 1, 5000000026, '{}', 'done', 1798688554.2585135, 1798688554.2585142, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('ee9150ab-0418-4d77-8764-fd68f1ed7ee2', 'issue', '5000000026:1', 'issues', 1, 5000000026, '{}', 'done', 1798688555.4228194, 1798688555.4228203, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('ef16e4ee-3781-4799-9d4b-d28fa3ab8793', 'tidy', '5000000026:4', 'issues', 1, 5000000026, '{}', 'done', 1798688554.959327, 1798688554.9593291, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('691dff87-300b-4b03-980a-4b04aa96ae29', 'issue', '5000000027:1', 'issues', 1, 5000000027, '{}', 'done', 1798688555.444074, 1798688555.444075, 0, 1, NULL, NULL);
INSERT INTO public.jobs VALUES ('fa741315-eff5-4454-ab0e-64c1c96c0544', 'issue', '5000000026:9', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 9, "reach": "speak", "issue_id": 4500000041}', 'queued', 1798688572.6616929, 1798688572.6616933, 0, 1, '6941144a39de4ebbb88135a51880c2de', NULL);
INSERT INTO public.jobs VALUES ('bce152c8-4d27-4888-ae4c-1ec41bb15b62', 'issue', '5000000026:6', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 6, "reach": "speak", "issue_id": 4500000037}', 'set-aside', 1798688565.4801495, 1798688569.078698, 11, 12, NULL, 'Invalid: GET /repos/acme/gateway/issues/6 answered 422');
INSERT INTO public.jobs VALUES ('8111a66a-6d67-42ac-b7c1-ed813071a3f3', 'issue', '5000000026:7', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 7, "reach": "speak", "issue_id": 4500000038}', 'queued', 1798688569.5272644, 1798688569.5272653, 0, 1, 'db32787e127749bdaf069f6746280a13', NULL);
INSERT INTO public.jobs VALUES ('af50a95e-f441-4d1c-bf1c-33c274dbe0af', 'tidy', '5000000026:7', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 7, "marker": "diagnosis", "seen": 4500000039}', 'waiting', 1798688572.2837257, 1798688572.2837267, 0, 0, NULL, NULL);
INSERT INTO public.jobs VALUES ('103e4c38-e027-4ef3-8c41-cfe7321458c6', 'issue', '5000000026:8', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 8, "reach": "speak", "issue_id": 4500000040}', 'queued', 1798688572.2830558, 1798688572.2830572, 0, 1, 'b4c41a57f3194f0b8e62ebb8a2c8f73d', NULL);
INSERT INTO public.jobs VALUES ('254e4848-5a82-4cc3-8bbd-97374d3f7155', 'issue', '5000000026:10', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 10, "reach": "speak", "issue_id": 4500000042}', 'queued', 1798688572.941986, 1798688572.9419868, 0, 1, '15bc298d1a234381ab2b09e8a316b375', NULL);
INSERT INTO public.jobs VALUES ('c33e2c9d-9b22-4209-bcfb-3e3ba5bd785b', 'issue', '5000000026:11', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 11, "reach": "speak", "issue_id": 4500000043}', 'waiting', 1798688573.2378411, 1798688573.2378418, 0, 0, NULL, NULL);
INSERT INTO public.jobs VALUES ('2fda7b01-951b-41a2-88e3-5cc68b2c220a', 'command', '5000000026:4', 'issues', 1, 5000000026, '{"repository": "acme/gateway", "number": 4, "comment_id": 4500000044, "issue_id": 4500000032}', 'waiting', 1798688573.2525687, 1798688573.25257, 0, 0, NULL, NULL);
INSERT INTO public.posts VALUES (5000000026, 1, 'diagnosis', 1798688535.7559786, 4500000024);
INSERT INTO public.posts VALUES (5000000026, 2, 'diagnosis', 1798688546.5186167, 4500000027);
INSERT INTO public.posts VALUES (5000000026, 3, 'diagnosis', 1798688553.3102858, 4500000031);
INSERT INTO public.posts VALUES (5000000026, 4, 'diagnosis', 1798688554.9581428, 4500000034);
INSERT INTO public.posts VALUES (5000000026, 7, 'diagnosis', 1798688572.2262325, NULL);
INSERT INTO public.repositories VALUES (5000000027, 1, 'acme/labels', '2026-12-31 03:42:07.733526', '{"mode": "label"}', NULL, '2026-12-31 03:42:08.753353', NULL, NULL, NULL);
INSERT INTO public.repositories VALUES (5000000026, 1, 'acme/gateway', '2026-12-31 03:42:07.694234', NULL, NULL, '2026-12-31 03:42:08.215156', NULL, NULL, NULL);
INSERT INTO public.reviewer_calls VALUES ('2026-12-31', 3);
INSERT INTO public.reviews VALUES ('ecd5e9d4f26be09028a3eee2416a16c9d4e88a85e1184ab22d2c5e741dd9466c', 5000000026, 1, '[{"pattern":"stale-lock","level":"likely","excerpt":1,"piece":0,"start":118,"end":167}]', '2026-12-31 03:42:14.02099');
INSERT INTO public.reviews VALUES ('188691df7670dd7486c16de330937ad782c2f31df90efcc698939eaf0d3671d4', 5000000026, 2, '[{"pattern":"orphaned-status","level":"likely","excerpt":1,"piece":0,"start":56,"end":123}]', '2026-12-31 03:42:26.123888');
INSERT INTO public.threads VALUES (5000000026, 1, '9962519730977ef28758b0449f56c49d', '2026-12-31 03:42:15.414364', '[]', '{"hazard: state-lifecycle": "added"}');
INSERT INTO public.threads VALUES (5000000026, 2, '0e927c049869bd9664a245af9717a7e0', '2026-12-31 03:42:26.342907', '[]', '{}');
INSERT INTO public.threads VALUES (5000000026, 3, '9316c4d3cbcca0065622889b11cb22d6', NULL, '[]', '{"hazard: state-lifecycle": "added"}');
INSERT INTO public.threads VALUES (5000000026, 4, 'ba9f6d207c62cb86027f665a54e62a76', NULL, '[4500000033]', '{}');
INSERT INTO public.threads VALUES (5000000027, 1, '9962519730977ef28758b0449f56c49d', NULL, '[]', '{"hazard: state-lifecycle": "added"}');
INSERT INTO public.threads VALUES (5000000026, 7, NULL, '2026-12-31 03:42:52.184432', '[]', '{}');
INSERT INTO public.verdicts VALUES (5000000026, 1, 'confirmed', '["stale-lock"]', 4500000025, '2026-12-31 03:42:16.709377', 'Daemon will not start after a crash: stale PID file', 'After the host lost power the daemon refuses to start with `already running (pid 412)`, but there is no such process. The stale lock file was left behind by the crash. Deleting the lock file by hand fixes it.');
INSERT INTO public.verdicts VALUES (5000000026, 2, 'dismissed', '["orphaned-status"]', 4500000028, '2026-12-31 03:42:27.769714', 'Jobs are stuck in running forever after the worker is killed', 'When a worker process is killed in the middle of a job, the job stays in status running forever although nothing is working on it. It cannot be cancelled, and after a restart it is still marked as running and blocks the next job.');
INSERT INTO public.verdicts VALUES (5000000026, 3, 'confirmed', '["latched-guard"]', 4500000030, '2026-12-31 03:42:33.045817', 'No notifications since this morning', '');
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.case_revisions
    ADD CONSTRAINT case_revisions_pkey PRIMARY KEY (repository_id);
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (repository_id, number);
ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.commands
    ADD CONSTRAINT commands_pkey PRIMARY KEY (repository_id, comment_id);
ALTER TABLE ONLY public.installations
    ADD CONSTRAINT installations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.posts
    ADD CONSTRAINT posts_pkey PRIMARY KEY (repository_id, number, marker);
ALTER TABLE ONLY public.repositories
    ADD CONSTRAINT repositories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reviewer_calls
    ADD CONSTRAINT reviewer_calls_pkey PRIMARY KEY (day);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (content_hash);
ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (repository_id, number);
ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (repository_id, number);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX cases_created ON public.cases USING btree (repository_id, kind, created_at);
CREATE INDEX cases_revision ON public.cases USING btree (repository_id, revision);
CREATE INDEX ix_repositories_installation_id ON public.repositories USING btree (installation_id);
CREATE INDEX jobs_due ON public.jobs USING btree (state, queue, installation_id, due_at);
CREATE INDEX jobs_lane ON public.jobs USING btree (lane, state);
CREATE INDEX reviews_issue ON public.reviews USING btree (repository_id, number);
CREATE INDEX threads_unasked ON public.threads USING btree (repository_id, unasked_comment_at);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public.case_revisions
    ADD CONSTRAINT case_revisions_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.cases
    ADD CONSTRAINT cases_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.commands
    ADD CONSTRAINT commands_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.posts
    ADD CONSTRAINT posts_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.threads
    ADD CONSTRAINT threads_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_repository_id_fkey FOREIGN KEY (repository_id) REFERENCES public.repositories(id) ON DELETE CASCADE;
