from concurrent.futures import ThreadPoolExecutor

from dbm_perception.camera.mailbox import Mailbox


def test_only_the_newest_frame_is_kept():
    mailbox = Mailbox()
    assert [mailbox.put("side", frame) for frame in (1, 2)] == [False, True]
    assert mailbox.take() == ("side", 2)


def test_under_overload_a_fast_camera_does_not_starve_the_others():
    mailbox, served = Mailbox(), []
    for frame in range(9):
        for camera in ("fast", "fast", "a", "fast", "b", "fast"):
            mailbox.put(camera, frame)
        served.append(mailbox.take())
    assert served == [(camera, frame) for frame, camera in enumerate(["fast", "a", "b"] * 3)]


def test_a_waiting_worker_wakes_for_a_frame_and_for_the_end():
    mailbox = Mailbox()
    with ThreadPoolExecutor(1) as worker:
        first, second = worker.submit(mailbox.take), worker.submit(mailbox.take)
        mailbox.put("side", 1)
        assert first.result() == ("side", 1)
        mailbox.close()
        assert second.result() is None
