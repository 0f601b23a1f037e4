"""The vocabulary of logs, in English and Chinese.

Patterns see lower-case words with spaces between them, and `#` for each number or id.
"""

from functools import cache, lru_cache
from typing import Literal

from classifiers.scanning import ScannerSet

Cue = Literal[
    "failure", "warning", "unreachable", "retry", "at-once", "limited", "gave-up", "success",
    "recovered", "start", "finish", "recurring", "scheduled", "overlap", "taken-up", "effect",
    "costly", "replay", "skipped", "undone", "death", "boot", "reset", "pid", "lock", "locked",
    "lock-taken", "lock-freed", "owner-gone", "handle", "rejected", "retired", "renewed",
    "running", "settled", "progress", "guard", "refusal", "guard-shut", "guard-lifted", "probe",
    "healthy", "unrelated", "web-request", "anyway", "held-back", "backlog", "asking", "money", "begun",
    "elapsed", "handle-refused",
]  # fmt: skip

_FEW = r"(?:\S+ ){0,3}"
_HANDLE = (
    r"(?:session|sid|token|handle|generation|epoch|cursor|lease|ticket|subscription|incarnation"
    r"|connection id|channel|stream|statement|context|credentials?|watch|registration|member)"
)
_REPLACED = (
    "retired|invalidated|cleared|flushed|re ?issued|revoked|bumped|advanced|replaced|refreshed"
)
_LOCK = r"(?:lock|lock ?file|pid ?file|lease|mutex|flock)"
_GUARD = (
    r"(?:circuit|breaker|cool ?down|safe ?mode|quarantine|ban|lock ?out|kill switch|suppression"
    r"|(?:degraded|read only|maintenance) mode|fuse|guard)"
)

# Each cue: English, matched as whole words; then Chinese, matched anywhere.
_VOCABULARY: dict[Cue, tuple[str, str]] = {
    "failure": (
        r"fail(?:s|ed|ure|ing)?|\w*errors?|err|erro|\w*exception|fatal|severe|crit(?:ical)?|panic\w*"
        r"|cannot|can t|could ?not|couldn t|unable|refused|reject(?:ed|ing)|denied|timed? ?out"
        r"|invalid|malformed|corrupt(?:ed)?|unparse?able|unprocessable|n?ack(?:ed)? failed|nack(?:ed|ing)?"
        r"|raised|threw|crashed|unsuccessful|violat\w+|unavailable|unreachable|econn\w+|etimedout"
        r"|not found|deadline exceeded|too (?:large|long|many)|bad (?:request|gateway)|bounced",
        "失败|错误|异常|出错|无法|超时|拒绝|报错|不能",
    ),
    "warning": (r"warn(?:ing)?|wrn", "警告"),
    "unreachable": (
        r"econn\w+|etimedout|enotfound|ehostunreach|unreachable|no route to host|dial tcp"
        r"|connect(?:ion)? (?:refused|reset|failed|error|timed? ?out|lost|closed|broken|exception)"
        r"|(?:failed|unable|cannot|could not|can t|couldn t) (?:to )?(?:connect|reach|dial)"
        r"|too many requests|service unavailable|rate limit(?:ed)?|disconnected|bad gateway",
        "连接(?:失败|超时|被拒|断开|中断)|无法连接|不可达|不可用",
    ),
    "retry": (
        r"re ?tr(?:y|ying|ied)|retries #|re ?connect(?:ing|ion)?|re ?dial(?:ing)?|attempts? #|try #"
        r"|# (?:attempt|try)|(?:try|trying|connecting|polling) again|again in|re ?attempt\w*"
        r"|re ?(?:en)?queu(?:e|ed|eing|ing)|re ?deliver\w*|re ?schedul\w+|backing off|back ?off"
        r"|restarting|respawn\w*|relaunching|restart counter|scheduled restart|will restart"
        r"|re ?send(?:ing)?|re ?subscribing|re ?submitting|re ?registering|rejoining|failing over"
        r"|next (?:attempt|try)|(?:delivery|receive) count|(?:back|returned) (?:on|to|in) (?:the )?queue"
        r"|seeking (?:back )?to|tries #|nack(?:ed|ing)?",
        "重试|重连|重新(?:连接|入队|投递|尝试|发送|排队|放回|拉起|消费)|再次尝试|次尝试|放回队列|重投|再试",
    ),
    "at-once": (r"immediately|right away|no (?:delay|back ?off)|without delay", "立即|立刻|马上"),
    # Hadoop's client always has a limit, although its older versions do not print it.
    "limited": (r"already tried #|(?:retries|attempts|tries) (?:left|remaining)", "剩余.*次"),
    "gave-up": (
        r"g[ai]v(?:e|es|ing) up|dead ?letter\w*|dlq|dlt|exhausted|abandon\w*|abort(?:ed|ing)"
        r"|(?:max|maximum) (?:number of )?(?:\w+ )?(?:retr\w+|attempts|deliveries) (?:# )?(?:reached|exceeded)"
        r"|(?:reached|exceeded) (?:the )?max\w*|(?:retry|attempt) (?:limit|budget) (?:reached|exceeded)"
        r"|no more (?:retries|attempts)|(?:not|no longer|won t) (?:be )?retr\w+|permanently|discard\w*"
        r"|dropp(?:ed|ing)|parked|parking|quarantined|set aside|mark(?:ed|ing) (?:\S+ ){0,2}(?:as )?(?:failed|dead)"
        r"|mov(?:ed|ing) (?:\S+ ){0,2}to (?:the )?(?:failed|dead|error|poison|morgue)|falling back"
        r"|failed after #|out of retries|too many (?:retries|attempts)|repeated too quickly|retries stopped",
        "放弃|死信|不再重试|停止重试|(?:达到|超过|已达).*(?:最大|上限)|丢弃|次数(?:已)?(?:用尽|耗尽)",
    ),
    "success": (
        r"succe\w+|ok|done|complete|completed|finished|connected|established|ready|processed|acked"
        r"|delivered|sent|committed|handled|accepted|uploaded|downloaded|fetched|saved|stored|passed"
        r"|is up|available|online|acquired|synced|published|joined|registered|resumed|renewed|up again",
        "成功|完成|已连接|已建立|就绪",
    ),
    "recovered": (
        r"re ?connected|recovered|restored|re ?established|back (?:online|up)|connection established"
        r"|(?:succeeded|successful|connected|ok) (?:\S+ ){0,3}(?:after|on) (?:attempt|retry|try|#)",
        "已恢复|恢复正常|重连成功|重试成功|连接成功",
    ),
    "start": (
        r"start(?:s|ed|ing)?|beg[ia]n(?:s|ning)?|launch(?:ed|ing)|running|fir(?:ed|ing)|trigger(?:ed|ing)"
        r"|kick(?:ed|ing) off|executing|spawn(?:ed|ing)|polling|scanning|syncing|refreshing|reconciling"
        r"|entering|dispatch(?:ed|ing)",
        "开始|启动|触发",
    ),
    "finish": (
        r"finish(?:ed|es)?|complete[ds]?|done|end(?:ed|s)?|took|succeeded|returned|exit(?:ed)?"
        r"|cancell?ed|elapsed|leaving|executed successfully",
        "完成|结束|耗时|完毕|用时",
    ),
    "recurring": (
        r"(?:re)?sync\w*|(?:re)?scan\w*|refresh\w*|reconcil\w+|sweep\w*|clean ?up|backup|(?:re)?index\w*"
        r"|crawl\w*|scrap(?:e|er|ing)|collect\w*|compaction|cycle|round|pass|iteration|rollup|snapshot"
        r"|scheduler|scheduled (?:job|run|task)",
        "同步|扫描|刷新|巡检|清理|备份|采集|对账|轮",
    ),
    "scheduled": (
        r"poll\w*|cron\w*|tick|timer|periodic\w*|interval|every #|hourly|nightly|beat",
        "轮询|定时|周期",
    ),
    "overlap": (
        rf"(?:previous|last|prior|earlier|another) {_FEW}(?:still|not (?:yet )?(?:finished|completed|done)"
        r"|hasn t (?:finished|completed)|in progress|unfinished)|overlap(?:s|ping|ped)? (?:with )?(?:the )?(?:previous|run|poll|tick)",
        "上一?(?:次|轮|个).*(?:未|仍|还)",
    ),
    "taken-up": (
        r"processing|handling|receiv(?:ed|ing)|consum(?:ed|ing)|picked up|dequeued|claimed|got|fetched"
        r"|delivering|executing|polled|leased|pulled|incoming",
        "处理|收到|接收|消费|领取|取出",
    ),
    "effect": (
        r"sent|delivered|posted|published|created|inserted|applied|executed|processed|committed"
        r"|written|wrote|appended|issued|submitted|placed|shipped|provisioned|granted|recorded|booked"
        r"|charged|debited|credited|refunded|paid|captured|transferred|billed|e?mailed|replied|notified"
        r"|fulfill?ed|deducted|decremented|incremented|reserved|handled|dispatched|added"
        r"|(?:charge|payment|refund|transfer|payout|send|insert|delivery|capture|debit) (?:# )?"
        r"(?:succeeded|ok|completed?|successful|success|confirmed)",
        "已(?:发送|创建|写入|插入|扣|支付|退款|执行|处理|发放|入账|推送|发货|提交)"
        "|(?:发送|创建|写入|插入|扣款|扣费|扣减|支付|退款|执行|处理|发放|入账|推送|转账|下单).*(?:成功|完成)",
    ),
    "costly": (
        r"charged?|debit(?:ed)?|credited|refund(?:ed)?|paid|payment|payout|transferred|billed|invoice"
        r"|e?mail(?:ed)?|sms|reply|notification|inserted|shipped|deducted|order",
        "扣款|扣费|扣减|支付|退款|转账|短信|邮件|发放|订单",
    ),
    "replay": (
        r"replay\w*|resum(?:ed|ing)|re ?sent|rebalanc\w+|timed? ?out|no ack|ack deadline|unacked"
        r"|(?:visibility|lease|lock) (?:timeout )?expired|stalled|re ?process\w+|re ?run\w*",
        "重放|重发|超时|恢复执行",
    ),
    "skipped": (
        r"skip\w*|ignor\w+|dedup\w*|no ?op|already (?:been )?(?:\w+[^i]ed|applied|sent|done|seen|paid|exists)"
        r"|(?:cached|stored|saved|previous|original) (?:result|response)|idempotent|cache hit|dry run"
        r"|not (?:\w+ed|sent|complete)|unchanged|nothing to|duplicate (?:\S+ )?(?:suppressed|dropped|detected)",
        "跳过|忽略|幂等命中|已存在|去重|处理过",
    ),
    "undone": (
        r"roll(?:ed|ing)? ?back|reverted|voided|reversed|deleted|removed",
        "回滚|撤销|已删除",
    ),
    "death": (
        r"restart(?:ed|ing)?|reboot(?:ed|ing)?|sig(?:term|kill|segv|abrt|int)|killed|oom\w*|out of memory"
        r"|crash(?:ed)?|exited|shut(?:ting)? ?down|terminated|died|segfault|core dumped|panic"
        r"|(?:stopping|stopped) (?:\S+ ){0,2}(?:server|service|daemon|container|gateway|worker)"
        r"|(?:server|service|daemon|container|gateway|worker) (?:# )?stopped|signal #|boot #|redeploy\w*"
        r"|power (?:loss|failure)|unclean|kill #|systemd stopp(?:ed|ing)|recreated",
        "重启|重新启动|崩溃|被杀|进程.*退出|宕机|正在关闭|服务.{0,2}(?:停止|关闭)|被终止",
    ),
    "boot": (
        rf"(?:starting|started) {_FEW}(?:server|service|daemon|gateway|app|application|agent|worker|node"
        r"|broker|scheduler|controller|bot|version|pid|up)|listening|boot(?:ing|ed)?|start ?up"
        r"|(?:server|service|daemon|gateway|app|application|agent|worker|broker|scheduler|controller|bot"
        r"|process|container) (?:# )*(?:is )?(?:starting|started|start|ready|up)|systemd start(?:ed|ing)"
        r"|(?:starting|started) (?:\S+ )?v #|ready to accept|starting (?:\S+ )?# *$",
        "(?:服务|进程|应用|网关|程序|节点|系统|容器|调度器).*启动|启动(?:完成|成功|服务|中)|正在启动|监听",
    ),
    "reset": (
        r"reset|rotat(?:ed|ing|ion)|re ?connected|rebalanc\w+|fail(?:ed)? ?over|new leader|leader changed"
        r"|reload(?:ed|ing)|re ?established|elected"
        rf"|{_HANDLE}s? {_FEW}(?:{_REPLACED})|(?:{_REPLACED}) {_FEW}{_HANDLE}s?",
        "重置|轮换|重连成功|重新连接|切换|已清空|已刷新",
    ),
    "pid": (r"\w*pid|process #", "进程"),
    "lock": (rf"{_LOCK}|locked|instance|already running", "锁|实例"),
    "locked": (
        rf"{_LOCK} {_FEW}(?:held|owned|taken|exists|present|busy|in use|belongs|holder|timeout|contended)"
        rf"|(?:locked|held|owned) by|(?:holds|holding|owns|has) (?:the |a )?(?:\S+ )?{_LOCK}"
        r"|(?:failed|unable|cannot|could ?not|can t|couldn t|waiting|timed? ?out) (?:to )?"
        rf"(?:(?:acquir|obtain|get|tak|creat|grab|wait|for|on)\w* {_FEW}{_LOCK}|lock)"
        rf"|(?:another|other) {_FEW}(?:instance|process|copy|server|daemon)|is locked|already locked"
        rf"|already running {_FEW}(?:pid|process)|pid # {_FEW}(?:already|still) (?:running|alive)"
        rf"|{_LOCK} (?:not acquired|(?:acquisition|acquire) failed|acquired false)|found (?:existing )?{_LOCK}",
        "锁.*(?:占用|持有|已存在)|(?:获取|加|抢).*锁.{0,4}(?:失败|超时)|无法获取.*锁|等待.*锁"
        "|(?:实例|进程).*(?:已在|正在)运行|被.*锁定",
    ),
    "lock-taken": (
        rf"(?:acquired|obtained|took|got|created|wrote|writing|claimed) {_FEW}{_LOCK}"
        rf"|{_LOCK} {_FEW}(?:acquired|obtained|created|written|granted)",
        "获[取得].*锁|加锁成功|锁.{0,4}已获取",
    ),
    "lock-freed": (
        rf"(?:releas|remov|reclaim|clear|break|delet|steal|clean|recover|overwrit|ignor)(?:ed|ing) {_FEW}{_LOCK}"
        rf"|{_LOCK} {_FEW}(?:released|removed|cleared|broken|deleted|freed)|reclaim(?:ed|ing)"
        r"|(?:taking|took) (?:it )?over|unlocked|stole|broke|(?:removing|breaking) it",
        "(?:释放|清理|清除|删除|回收).*锁|锁.*(?:释放|清理|清除|删除|回收)|接管",
    ),
    "owner-gone": (
        r"no such process|esrch|not (?:running|alive)|is dead|no longer (?:running|exists|alive)",
        "进程.*不存在",
    ),
    "handle": (rf"{_HANDLE}s?|gen #|sess\w*|term #|conn", "会话|令牌|句柄|凭证|游标|租约|纪元"),
    "rejected": (
        r"not found|unknown|invalid|expired|no such|does(?: not|n t) exist|not (?:valid|recogni[sz]ed"
        r"|registered|known|active)|unrecogni[sz]ed|reject(?:ed|ing)|unauthori[sz]ed|(?:is|already|been) closed"
        r"|no (?:valid |active )?session|gone|terminated|bad (?:\w+ )?(?:token|handle|credentials)",
        "不存在|无效|未找到|找不到|过期|未知|被拒",
    ),
    "handle-refused": (
        r"(?:session|token|handle|generation|epoch|cursor|lease)(?: id)? (?:\S+ ){0,3}(?:not found|unknown"
        r"|invalid|expired|no longer|does(?: not|n t)|not (?:valid|recogni[sz]ed)|revoked|stale|closed|mismatch)"
        r"|(?:unknown|invalid|stale|no such|no valid|revoked|expired|bad) (?:\S+ )?"
        r"(?:session|token|handle|generation|epoch|cursor|lease)",
        "(?:会话|令牌|句柄|游标).*(?:不存在|无效|失效|过期)|(?:无效|未知|找不到)的?(?:会话|令牌|句柄)",
    ),
    "retired": (
        r"stale|no longer|revoked|retired|superseded|fenced|mismatch|outdated|obsolete|invalidated"
        r"|does(?: not|n t) match|not (?:the )?current|too old|older than|illegal generation",
        "失效|不再|不匹配|作废|吊销",
    ),
    "renewed": (
        rf"(?:new|fresh) (?:\S+ )?{_HANDLE}|re ?(?:authenticated|acquired|initiali[sz]ed|registered|joined)"
        rf"|{_HANDLE} {_FEW}(?:created|established|refreshed|renewed|acquired|opened|issued|started|initiali[sz]ed)"
        rf"|(?:created|established|refreshed|renewed|acquired|opened|issued|obtained) {_FEW}{_HANDLE}|re ?logged in|logged in again",
        "新的?(?:会话|令牌|句柄)|重新(?:登录|认证|获取)|(?:会话|令牌).*(?:已创建|已建立|已刷新|创建成功)",
    ),
    "running": (
        r"(?:still|already|status|state|marked|remains|stuck|currently|phase|is|as|shows) (?:(?:is|as|in|marked|state) ){0,2}"
        r"(?:running|in progress|pending|busy|processing|active|executing|in flight|being \w+ed)"
        r"|(?:running|processing|in progress) (?:state|status|since|for #)|(?:session|agent|worker|lane) (?:# )?busy"
        r"|(?:has|have) an? (?:active|running)|(?:run|job|task|operation|turn) (?:# )?in progress"
        r"|waiting for (?:\S+ ){1,4}to (?:finish|complete)",
        "(?:仍|还|已)(?:然)?(?:在|处于|为|是).{0,3}(?:运行|执行|处理|进行|running)|(?:运行|执行|处理|进行)中|状态.{0,3}running|正忙",
    ),
    "settled": (
        r"mark(?:ed|ing) (?:\S+ ){0,4}(?:failed|interrupted|aborted|lost|idle|cancell?ed|crashed)"
        r"|re ?queu(?:ed|eing|ing)|resum(?:ed|ing)|recover(?:ed|ing)|reap(?:ed|ing)|re ?attach(?:ed|ing)"
        r"|adopted|reset(?:ting)?|swept|reclaimed|(?:status|state) (?:failed|idle|interrupted)|running (?:to )?failed",
        "标记为|重新入队|已恢复|重置",
    ),
    "progress": (r"# percent|progress #|eta", "进度"),
    "guard": (
        rf"{_GUARD}|cooling down|unhealthy|banned|(?:black|block|deny) ?listed|quarantined|locked out"
        r"|marked (?:as )?(?:down|dead|bad|offline|unavailable)|suspended|ejected|tripped|paused"
        r"|(?:auto|still|remains|temporarily) (?:disabled|suppressed)|call not permitted|no healthy",
        "熔断|断路器|冷却|封禁|黑名单|不健康|安全模式|隔离|已禁用|被禁用|降级|拉黑",
    ),
    "refusal": (
        r"skip\w*|reject\w*|refus\w+|block(?:ed|ing)|suppress\w*|denied|dropp\w+|still|remains|open|active"
        r"|not (?:permitted|allowed|\w+ing)|fail(?:ing)? fast|fast fail\w*|short circuit\w*|cannot|can t|exclud\w+"
        r"|in cool ?down|cooling down|no (?:healthy|available)|disabled|ignoring|bypass\w+|deferr\w+|unavailable",
        "拒绝|跳过|仍|打开|开启|拦截|抑制|中|禁止|快速失败",
    ),
    "guard-shut": (
        r"opened|opening|tripped|tripping|to open|closed open|enter(?:ed|ing)|engaged|activated|marking|banning",
        "触发|进入",
    ),
    "guard-lifted": (
        rf"{_GUARD} {_FEW}(?:closed|reset|cleared|lifted|ended|over|off|released)|half ?open"
        rf"|(?:clos|leav|exit|clear|lift|resett)(?:ed|ing) {_FEW}{_GUARD}|left {_GUARD}|to closed|open closed"
        r"|un(?:banned|blocked|paused|suspended)|re ?enabled|marked (?:as )?(?:healthy|up|alive)"
        r"|back (?:in|into|to) (?:rotation|service|(?:the )?pool)|reinstated|re ?admitted|resum(?:ed|ing)"
        r"|cool ?down (?:\S+ )?(?:expired|elapsed|finished)",
        "半开|(?:熔断|断路)器?.*(?:关闭|恢复|闭合)|解除|冷却.{0,2}结束|退出.{0,4}模式|解封|恢复调用",
    ),
    "probe": (
        r"health\w*|probe|ping|heart ?beat|keep ?alive|liveness|readiness",
        "健康检查|探测|心跳|探活",
    ),
    "healthy": (
        r"healthy|reachable|recovered|is up|back (?:online|up)|restored|respond(?:s|ed|ing)|stable"
        rf"|(?:health\w*|probe|ping|check|direct|manual) {_FEW}(?:ok|passed|passing|succe\w+|up)",
        "(?:检查|探测|探活).*(?:通过|正常|成功)|已恢复|恢复正常",
    ),
    # Repetition that says nothing about the program: strangers at the door, compilers, tests.
    "unrelated": (
        r"sshd|pam unix|failed password|invalid user|authentication failure|fail # ban|ufw"
        r"|(?:login|log in|sign in) (?:attempt|failed)|failed (?:login|log in)"
        r"|compiler message|test output|deprecat\w+|goroutine #",
        "登录失败|密码错误",
    ),
    "anyway": (
        r"anyway|regardless|overlap\w*|in parallel|concurrently|(?:starting|launching|spawning) (?:a )?(?:another|new|next)"
        r"|(?:start|launch)(?:ed|ing) (?:\S+ ){0,3}(?:while|but|although)",
        "仍然?(?:启动|开始)|又(?:启动|开始)|继续(?:启动|执行)|并发执行|重叠",
    ),
    "held-back": (
        r"refus\w+|reject\w+|cannot|can t|not (?:start|run|schedul)\w*|waiting|queued|deferr\w+|postpon\w+"
        r"|block(?:ed|ing)|busy|prevent\w*",
        "等待|拒绝|无法|推迟",
    ),
    "backlog": (r"pending (?:items|messages|jobs|files|events)|queue|backlog", "积压"),
    "asking": (
        r"request (?:# )?sent|sent (?:\S+ )?request|sending|submitting|lease|lock|connection|socket",
        "发送请求|请求已发送",
    ),
    "money": (
        r"charged?|debit(?:ed)?|credited|refund(?:ed)?|payout|captured|billed",
        "扣款|扣费|退款|转账",
    ),
    "begun": (r"started|starting|began|launched|picked up|claimed|dispatched", "开始|已启动"),
    "elapsed": (r"since|ago|open for|age|elapsed", "已持续"),
    "web-request": (r"(?:get|post|put|patch|delete|head|options) path", ""),
}

# These only qualify another cue: a line with nothing else is not worth reading.
QUALIFIERS: frozenset[Cue] = frozenset(
    (
        "at-once",
        "limited",
        "costly",
        "refusal",
        "guard-shut",
        "web-request",
        "probe",
        "anyway",
        "held-back",
        "backlog",
        "asking",
        "money",
        "elapsed",
    )
)
_CUES = tuple(_VOCABULARY)
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum()).replace(b"#", b"")
_PLAIN = bytes.maketrans(
    bytes(range(65, 91)) + b"0123456789" + _PUNCTUATION,
    bytes(range(97, 123)) + b"#" * 10 + b" " * len(_PUNCTUATION),
)


@cache
def _scanner() -> ScannerSet:
    def pattern(english: str, chinese: str) -> str:
        english = english.replace(" ?", "~").replace(" *", "~")
        english = english.replace(" ", " +").replace("~", " *").replace("#", "#+")
        return rf"[^a-z](?:{english})(?:[^a-z]|$)" + (f"|{chinese}" if chinese else "")

    return ScannerSet(pattern(*words) for words in _VOCABULARY.values())


def cues_of(text: bytes) -> frozenset[Cue]:
    return _named(_scanner().matching(b" " + text.translate(_PLAIN)))


@lru_cache(maxsize=4096)
def _named(numbers: tuple[int, ...]) -> frozenset[Cue]:
    return frozenset(_CUES[number] for number in numbers)
