"""The wrong programs: each is a right one with a student's slip in it."""

from . import manual_others, manual_q_learning
from . import one_step as td
from . import planners as dp
from . import returns as mc

UPDATE = "Q[s, a] += alpha * (r + gamma * future - Q[s, a])"
wrong = td.textbook.wrong
wrong("no_discount", "gamma * future", "future")
wrong("reward_discounted", "r + gamma * future", "gamma * (r + future)")
wrong("no_max", "np.max", "np.mean")
wrong("no_max", "np.max(Q[s2])", "Q[s2, a]")
wrong("no_max", "np.max", "np.min")
wrong("argmax_for_max", "np.max", "np.argmax")
wrong("wrong_next_state", "np.max(Q[s2])", "np.max(Q[s])")
wrong("estimate_not_subtracted", " - Q[s, a])", ")")
wrong("truncation_as_end", "0 if terminated", "0 if terminated or truncated")
wrong("integer_table", "(48, 4))", "(48, 4), dtype=int)")
wrong("assigned_not_added", "+=", "=")
wrong("estimate_added_twice", "+= alpha", "+= Q[s, a] + alpha")
wrong("misplaced_brackets", "gamma * future - Q[s, a]", "gamma * (future - Q[s, a])")
wrong("misplaced_brackets", "future - Q[s, a])", "future) - Q[s, a]")
wrong("misplaced_brackets", "(r + gamma * future - Q[s, a])", "r + gamma * future - Q[s, a]")
wrong("error_reversed", "+=", "-=")
wrong("no_step_size", UPDATE, "Q[s, a] = r + gamma * future")
wrong("alpha_and_gamma_swapped", "alpha, gamma =", "gamma, alpha =")
wrong("state_not_advanced", "s = s2", "pass")
wrong("state_advanced_early", "future = 0", "s = s2; future = 0")
wrong("whole_row_updated", "Q[s, a] +=", "Q[s] +=")
wrong("done_inverted", "0 if terminated", "0 if not terminated")
wrong("table_reset", "s, _ = env.reset()", "s, _ = env.reset(); Q = np.zeros((48, 4))")
wrong(None, "gamma * future", "gamma - future")
wrong(None, "(r +", "(max(r, -1) +")

wrong = td.nested_lists.wrong
wrong("shared_rows", "[[1.0] * 4 for _ in range(9)]", "[[1.0] * 4] * 9")
wrong("bootstraps_past_end", " * (not ended)", "")
wrong("last_update_skipped", "target =", "if done: break\n            target =")
wrong("estimate_added_twice", "[action] = (1", "[action] += (1")
wrong("estimate_not_subtracted", "(1 - 0.5) * ", "")
wrong("no_reward", "reward + 0.95", "0.95")

td.default_rows.wrong("bootstraps_past_end", "(not end) * ", "")
td.default_rows.wrong("no_discount", "0.8 * ", "")
td.pairs_with_get.wrong("assigned_not_added", "= old + ", "= ")
td.pairs_with_get.wrong("wrong_next_state", "(s2, b)", "(s, b)")
td.single_precision.wrong("no_max", ".max()", ".mean()")
td.agent_with_softmax.wrong("reward_discounted", "(r + rest", "(0.9 * r + rest")
td.alpha_by_visit.wrong("no_max", ".max()", ".mean()")
td.alpha_by_episode.wrong("estimate_not_subtracted", " - Q[s, a])", ")")
td.evaluates_between.wrong("no_discount", "0.9 * ", "")

td.sarsa.wrong("q_learning_for_sarsa", "Q[s2, a2]", "Q[s2].max()")
td.sarsa.wrong("action_not_taken", "Q[s2, a2]", "Q[s2, _other]")
td.sarsa.wrong("same_action_ahead", "Q[s2, a2]", "Q[s2, a]")
td.sarsa.wrong("wrong_next_state", "Q[s2, a2]", "Q[s, a2]")
td.sarsa.wrong("truncation_as_end", "(not terminated)", "(not (terminated or truncated))")
td.sarsa_on_pairs.wrong("estimate_not_subtracted", " - Q[s, a])", ")")
td.expected_sarsa.wrong("chances_do_not_sum", "+= 0.7", "= 0.7")
td.expected_sarsa.wrong("chances_do_not_sum", "0.3 / 4", "0.3")
td.expected_sarsa.wrong("q_learning_for_sarsa", "(chances @ Q[s2])", "Q[s2].max()")
td.double_q.wrong("one_table_for_both", "other[s2, one", "one[s2, one")
td.double_q.wrong("one_table_for_both", "one[s2].argmax", "other[s2].argmax")
td.double_q.wrong("no_discount", "0.9 * ", "")
td.td_zero.wrong("bootstraps_past_end", "0 if end else ", "")
td.td_zero.wrong("wrong_next_state", "V[s2]", "V[s]")
td.td_zero.wrong("step_size_reversed", "0.1 * (r + (0", "(1 - 0.1) * (r + (0")
td.td_on_axes.wrong("assigned_not_added", "+=", "=")

wrong = mc.first_visit.wrong
wrong("last_visit", "states[:t]", "states[t + 1 :]")
wrong("every_visit", "s not in states[:t]", "True")
wrong("returns_reversed", "reversed(range(len(episode)))", "range(len(episode))")
wrong("no_discount", "0.9 * G", "G")
wrong("reward_discounted", "0.9 * G + r", "0.9 * (G + r)")
wrong("discount_from_start", "0.9 * G + r", "G + 0.9**t * r")
wrong("reward_for_return", "0.9 * G + r", "r")
mc.every_visit_forward.wrong("returns_reversed", "rewards[t:] @", "rewards[t:][::-1] @")
mc.every_visit_forward.wrong("whole_episode_return", "rewards[t:]", "rewards", ") - t)", "))")
mc.mc_control.wrong("first_visit_by_state", "(s, a) != earlier[:2]", "s != earlier[0]")
mc.mc_control.wrong("last_visit", "episode[:t]", "episode[t + 1 :]")
mc.mc_control.wrong("integer_table", "np.zeros((48, 4)),", "np.zeros((48, 4), int),")
mc.n_step_td.wrong("discount_not_raised", "0.9**n", "0.9")
mc.n_step_td.wrong("bootstraps_past_end", "tau + n < T", "True", "S[tau + n]", "S[-1]")
mc.n_step_td.wrong("tail_not_updated", "t - n + 1 < T", "t < T")
mc.n_step_sarsa.wrong("truncation_as_end", "0 if terminated", "0 if over")
mc.n_step_sarsa.wrong("n_off_by_one", "== 4", "== 5")

manual_q_learning.tutorial_agent.wrong("bootstraps_past_end", "(not terminated) * ", "")
manual_q_learning.tutorial_agent.wrong("argmax_for_max", "np.max(self", "np.argmax(self")
manual_q_learning.in_a_closure.wrong(None, "r if end else", "r if end or s2 == s else")
manual_q_learning.in_a_closure.wrong("no_max", "q[s2].max()", "q[s2].min()")
manual_others.rollout_helper.wrong("reward_discounted", "0.9**k * r", "0.9**(k+1) * r")
manual_others.blackjack_array.wrong("no_discount", "G = r + 0.9 * G", "G = r + G")
manual_others.sarsa_then_test.wrong("truncation_as_end", "(1 - end)", "(1 - (end or cut))")
manual_others.sarsa_then_test.wrong("q_learning_for_sarsa", "Q[s2, a2]", "Q[s2].max()")
manual_q_learning.with_an_old_copy.wrong(
    "wrong_next_state", "q_table[s2].max()", "q_table[s].max()"
)
manual_q_learning.alpha_by_power_of_visits.wrong(
    "estimate_not_subtracted", "0.9 * best - Q.get((s, a), 0.0)", "0.9 * best"
)
manual_q_learning.replay_forward.wrong("no_max", "Q[s2].max()", "Q[s2].mean()")
manual_others.own_step_limit.wrong("shared_rows", "[[0] * 4 for _ in range(48)]", "[[0] * 4] * 48")
manual_others.own_step_limit.wrong("action_not_taken", "s, a = s2, a2", "s = s2")
manual_q_learning.dict_of_dicts.wrong("assigned_not_added", "Q[s][a] += 0.1", "Q[s][a] = 0.1")
manual_others.double_stacked.wrong("one_table_for_both", "Q[1 - i, s2", "Q[i, s2")
manual_others.n_step_deque.wrong("discount_not_raised", "0.9 ** len(window)", "0.9")
manual_others.returns_lists.wrong("last_visit", "pairs[:t]", "pairs[t + 1:]")
manual_q_learning.slotted_agent.wrong("integer_table", "9.0", "9")
manual_q_learning.zeroed_terminal.wrong(
    None,
    "s = env.reset()[0] if end or cut else s2",
    "s = (env.reset(), s2)[1] if end or cut else s2",
)
manual_others.beside_the_answer.wrong(
    "misplaced_brackets",
    "(r + 1.0 * estimate[s2] - estimate[s])",
    "(r + estimate[s2]) - estimate[s]",
)
manual_others.summed_increments.wrong("bootstraps_past_end", " * (not end)", "")
manual_q_learning.study_of_parameters.wrong("no_max", ".max()", ".mean()")
manual_q_learning.with_a_scratch_table.wrong(None, ".max()", ".max() ** 2")
manual_others.summed_increments.wrong(None, "0.9 * V[s2]", "0.9 * V[s2] ** 2")

wrong = dp.in_place.wrong
wrong("no_discount", "gamma * V", "V")
wrong("reward_discounted", "(r + gamma * V", "gamma * (r + V")
wrong("wrong_next_state", "V[s2]", "V[s]")
wrong("bootstraps_past_end", " * (not done)", "")
wrong("integer_table", "np.zeros(len(P))", "np.zeros(len(P), int)")
wrong("assigned_not_added", "q +=", "q =")
wrong("best_starts_at_zero", "-np.inf", "0")
wrong("no_max", "max(best, q)", "q")
wrong("misplaced_brackets", "p * (r + gamma", "p * r + (gamma")
wrong("change_without_abs", "abs(best - V[s])", "best - V[s]")
wrong(None, "V[s2] *", "V[s2 + 1] *")
dp.loose_and_single.wrong("no_max", ".max(axis=1)", ".mean(axis=1)")
dp.loose_and_single.wrong("one_sweep", "V.copy()", "V")
dp.evaluate_by_sweeps.wrong("policy_ignored", "chance * sum", "0.25 * sum")
dp.evaluate_by_sweeps.wrong("no_probabilities", "p * (r", "(r")
dp.evaluate_by_sweeps.wrong("too_few_sweeps", "int(10 / (1 - gamma))", "200")
dp.capped_sweeps.wrong("too_few_sweeps", "break", "continue")
dp.modified_with_last_tie.wrong(
    "too_few_sweeps", "while np.abs((R + gamma * T @ V).max(axis=1) - V).max() > 1e-4",
    "for _ in range(25)",
)  # fmt: skip
dp.policy_iteration.wrong("policy_not_improved", "(better == policy).all()", "True")
dp.by_helper.wrong(None, "for a in P[s]", "for a in range(3)")
dp.by_helper.wrong(None, "gamma * V", "0.9 * V")
